blackhole: {}
wormhole: {}
