"""The benchmark. docs/performance.md describes its workloads and its method."""
