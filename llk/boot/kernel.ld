/* One core's image. TENSIM_CORE is 0 to 4 for B, T0, T1, T2 and NC. The chip's flags define
 * TENSIM_TRISC_RAM, the size of a T core's local RAM.
 *
 * L1:  0x00000 B | 0x04000 T0 | 0x0C000 T1 | 0x14000 T2 | 0x1C000 NC | 0x20000 free for buffers
 */
OUTPUT_ARCH(riscv)
ENTRY(_start)

is_trisc = TENSIM_CORE >= 1 && TENSIM_CORE <= 3;
image_start = TENSIM_CORE == 0 ? 0 : TENSIM_CORE * 32K - 16K;
image_limit = image_start + (is_trisc ? 32K : 16K);
local_ram_start = 0xFFB00000;
tensim_stack_top = local_ram_start + (is_trisc ? TENSIM_TRISC_RAM : 2 * TENSIM_TRISC_RAM);
least_stack_size = 1K;

SECTIONS {
  .text image_start : {
    KEEP(*(.entry))
    *(.text .text.*)
  }
  .rodata : ALIGN(4) {
    tensim_constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    tensim_constructors_end = .;
    *(.rodata .rodata.* .srodata .srodata.*)
  }
  .shared_with_host : ALIGN(16) { KEEP(*(.shared_with_host)) *(.context) *(.scratch) }
  ASSERT(. <= image_limit, "the kernel does not fit its core's share of L1")

  . = local_ram_start; /* Not the address of .data, which the linker drops if it is empty. */
  .data : { *(.sdata .sdata.* .data .data.*) }
  .bss : ALIGN(4) {
    *(.bss.uncleared)
    tensim_bss_start = .;
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(4);
    tensim_bss_end = .;
  }
  ASSERT(. + least_stack_size <= tensim_stack_top, "the kernel's variables do not fit local RAM")

  /DISCARD/ : { *(.eh_frame .fini_array .fini_array.*) }
}
