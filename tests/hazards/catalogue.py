"""Public bugs of Tensix kernels, each rewritten as a small kernel with its fix.

A commit is tt-llk's unless it says otherwise. `python3 catalogue.py NAME [CHIP] [fixed] [FLAG...]`
runs one, and prints what tensim says.
"""

from __future__ import annotations

import sys

import numpy as np

from hazard import BLACKHOLE, BOTH, MATH, PACK, READER, TRISCS, UNPACK, WORMHOLE, WRITER
from hazard import Hazard, MetalHazard

FLOAT32 = {"FLOAT32": 1}
DUMMY_VALIDS = {"DUMMY_VALIDS": 1}
ROW_OF_THREE = {"copies": False, "grid": ["1..3", 2]}


def replaced(tiles, where, values):
    result = tiles.copy()
    result[where] = values
    return result


def first_faces_transposed(tiles):
    return replaced(tiles, np.s_[:, :16, :16], tiles[:, :16, :16].swapaxes(1, 2))


def first_values_broadcast(tiles):
    return np.broadcast_to(tiles[:, :1, :1], tiles.shape)


def first_word_alone(tiles):
    return replaced(np.zeros_like(tiles), np.s_[0, 0, :2], tiles[0, 0, :2])


# fmt: off
HAZARDS = [
    Hazard("cfg-cross-thread/remap_under_the_packer", BLACKHOLE, [MATH], "tt-metal#14609", tiles=4),
    Hazard("cfg-cross-thread/dest_width_set_by_unpack", BOTH, [UNPACK, MATH], "tt-metal#34432",
           lambda tiles: np.full_like(tiles, 2), defines=FLOAT32),
    Hazard("cfg-cross-thread/math_format_set_by_unpack", WORMHOLE, [UNPACK, MATH], "6b707eea5",
           tiles=4, extra=lambda tiles: {"format": "bfp8_b", "input": tiles}),
    Hazard("cfg-cross-thread/relu_wipes_shared_word", BOTH, [MATH, PACK], "tt-llk#1658",
           lambda tiles: np.maximum(tiles, 0), tiles=6, severity="warning"),
    Hazard("cfg-cross-thread/mailbox_overtakes_config", BOTH, [MATH, PACK], "tt-llk#1689"),

    Hazard("cfg-busy/accumulation_toggled_in_flight", BOTH, [PACK], "tt-llk#1384",
           lambda tiles: tiles[0] + tiles[1]),
    Hazard("cfg-busy/pack_format_changed_in_flight", BLACKHOLE, [PACK], "80cab8656",
           lambda tiles: tiles[0], extra=lambda tiles: {"format": "float32", "expect": tiles[1]},
           severity="warning"),
    Hazard("cfg-busy/uninit_under_the_unpacker", BOTH, TRISCS, "ff980444a",
           extra=lambda tiles: {"layout": "row_major", "input": tiles}, severity="warning"),
    Hazard("cfg-busy/vector_width_changed_in_flight", BLACKHOLE, [MATH], "tt-metal#48360",
           np.negative, severity="warning"),

    Hazard("mmio-order/unpack_overtakes_address_store", BOTH, [UNPACK], "tt-metal#12855"),
    Hazard("mmio-order/address_store_overtakes_unpack", WORMHOLE, [UNPACK], "f59dc97e0"),
    Hazard("mmio-order/edge_mask_store_overtakes_pack", WORMHOLE, [PACK], "tt-llk#1695",
           lambda tiles: replaced(tiles, np.s_[1, :, np.arange(32) % 16 >= 8], 0)),

    Hazard("latency/sum_copied_before_it_is_ready", BLACKHOLE, [UNPACK], "tt-metal#9967"),
    Hazard("latency/pack_straight_after_address_write", BLACKHOLE, [PACK], "dae156e56"),
    Hazard("latency/product_stored_before_it_is_ready", WORMHOLE, [MATH], "sfpi#13",
           lambda tiles: tiles**3),
    Hazard("latency/macros_share_the_staging_register", BLACKHOLE, [MATH], "tt-metal#57000",
           lambda tiles: tiles + 1, severity="warning"),

    Hazard("src-bank/move_before_dummy_valid", BOTH, [MATH], "9f33521bd",
           first_faces_transposed, defines=DUMMY_VALIDS),
    Hazard("src-bank/wait_passes_on_the_released_bank", BOTH, [MATH], "tt-metal#52256",
           first_faces_transposed, defines=DUMMY_VALIDS),
    Hazard("src-bank/moved_rows_zeroed_by_unpack", BLACKHOLE, [MATH], "tt-metal#54683",
           lambda tiles: replaced(tiles, np.s_[:, :8, :16], 2 * tiles[:, :8, :16]),
           defines=DUMMY_VALIDS),
    Hazard("src-bank/release_before_valid", BLACKHOLE, [MATH], "tt-metal#54483",
           np.negative, defines=DUMMY_VALIDS),
    Hazard("src-bank/srca_never_released", WORMHOLE, [UNPACK, MATH], "415dde917",
           first_values_broadcast, tiles=4, hang="SrcA"),
    Hazard("src-bank/srca_released_but_never_set", BOTH, [UNPACK, MATH], "fd8bafcfe",
           first_values_broadcast, severity="warning"),
    Hazard("src-bank/valid_overtakes_the_data", BOTH, [UNPACK], "tt-metal#43561"),
    Hazard("src-bank/banks_reset_under_the_unpacker", WORMHOLE, [MATH], "1689ecff7",
           first_faces_transposed, defines=DUMMY_VALIDS),
    Hazard("src-bank/dummy_valids_out_of_turn", BOTH, [UNPACK, MATH], "fdaa34924",
           first_faces_transposed, severity="warning"),

    Hazard("dest-handoff/wait_does_not_block_the_unpacker", BOTH, [UNPACK, PACK], "de501949a",
           copies=False, defines=FLOAT32),
    MetalHazard("dest-handoff/pack_before_wait", BOTH, TRISCS, "tt-metal#45526"),

    Hazard("sem-mailbox/announced_before_posted", BOTH, [UNPACK, MATH], "tt-llk#181",
           first_word_alone, copies=False),
    Hazard("sem-mailbox/index_given_for_mask", BOTH, [UNPACK, MATH], "27a1e4ae0"),
    Hazard("sem-mailbox/posted_past_fifteen", BOTH, [UNPACK], "d0ef8204e",
           tiles=18, severity="warning"),
    Hazard("sem-mailbox/mailbox_never_read", BLACKHOLE, [MATH], "d5a02281a",
           tiles=18, hang="mailbox"),

    Hazard("riscv-order/mailbox_overtakes_post", BOTH, [UNPACK, MATH], "74a171262",
           first_word_alone, copies=False),
    Hazard("riscv-order/poll_through_the_data_cache", BLACKHOLE, ["brisc", "ncrisc"],
           "tt-metal#22001", first_word_alone, copies=False, severity="warning"),

    MetalHazard("noc/multicast_overtakes_the_store", BOTH, [READER], "tt-metal#27979",
                severity="warning", **ROW_OF_THREE),
    MetalHazard("noc/source_changed_during_multicast", BLACKHOLE, [READER], "tt-metal#12678",
                **ROW_OF_THREE),
    MetalHazard("noc/exit_with_a_multicast_in_flight", BOTH, [READER], "tt-metal#33710",
                **ROW_OF_THREE),
    MetalHazard("noc/exit_with_an_atomic_in_flight", BLACKHOLE, [READER], "tt-metal#55375",
                **ROW_OF_THREE),
    MetalHazard("noc/push_before_the_reads_land", BOTH, [READER], "tt-metal#50981", tiles=4),

    MetalHazard("cb/free_space_in_32_bits", BOTH, [READER, WRITER], "tt-metal#26536", copies=False),
    MetalHazard("cb/unpack_without_wait_front", WORMHOLE, TRISCS, "tt-metal#56006"),
    MetalHazard("cb/accumulating_in_place", BOTH, TRISCS, "tt-metal#20880",
                lambda tiles: tiles.cumsum(axis=0), tiles=4),
    MetalHazard("cb/waits_taken_as_additive", BOTH, TRISCS, "tt-metal#455", tiles=4),
    MetalHazard("cb/block_runs_past_the_end", BOTH, TRISCS, "tt-metal#42097", tiles=6),
    MetalHazard("cb/aligned_reads_outgrow_the_page", BOTH, [READER], "tt-metal#57503",
                first_word_alone, copies=False, extra=lambda tiles: {"dram": 0, "input": tiles}),
    MetalHazard("cb/push_on_the_wrong_thread", BOTH, TRISCS, "tt-metal#38055",
                hang=r"trisc2 finished too early.*circular buffer 16.*metal_copy.cpp"),
    MetalHazard("cb/consumer_expects_one_more", BOTH, TRISCS, "tt-metal#21373",
                hang=r"ncrisc finished too early.*circular buffer 0"),

    Hazard("stale-state/macro_options_left_over", BOTH, [MATH], "fbb5f15db",
           lambda tiles: tiles + 1, first_kernel=TRISCS, severity="warning"),
    Hazard("stale-state/unpacker_left_aimed_at_dest", WORMHOLE, [UNPACK], "1689ecff7",
           extra=lambda tiles: {"format": "int32", "input": tiles}, first_kernel=[UNPACK],
           severity="warning"),
    Hazard("stale-state/pack_counter_left_over", BLACKHOLE, [PACK], "tt-llk-bh f0cbccf",
           first_kernel=TRISCS, severity="warning"),

    Hazard("frontend/replay_loaded_with_fusion_on", BLACKHOLE, [MATH], "576fec084", np.negative),
]
# fmt: on

if __name__ == "__main__":
    name, *words = sys.argv[1:]
    (hazard,) = (hazard for hazard in HAZARDS if name in hazard.name)
    chip = next((word for word in words if word in BOTH), hazard.chips[0])
    flags = [word for word in words if word not in (*BOTH, "fixed")]
    outcome = hazard.run(chip, "fixed" not in words, *flags)
    print(outcome.printed, end="")
    sys.exit(outcome.status)
