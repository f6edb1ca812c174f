/* RAM holds the stack, then this image, then whatever the application makes of the rest.
 * The build defines __stack_top. For a larger stack it also defines __reset_address, which then
 * lies within the stack, so such an image starts only once. */
ENTRY(_start)

PHDRS
{
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
}

SECTIONS
{
    . = DEFINED(__reset_address) ? __reset_address : __stack_top;
    .text : {
        KEEP(*(.reset))
        . = MAX(ABSOLUTE(.), __stack_top);
        /* Both caches are 4 KiB and direct-mapped. The tables of the inner loops come first, so
         * that their place against the stack stays the same as the code changes. */
        *(.rodata.twiddles .rodata.points .rodata.round_constants .rodata.start_*)
        /* Functions that take turns lie together, so that they do not evict each other: Keccak and
         * its callers, what those share with SNEIK, SNEIK, and the transform and its callers. */
        *(.text.r5_keccak_permute)
        *(.text.r5_sponge_* .text.add_bytes .text.absorb* .text.r5_left_encode .text.frame
          .text.hash_in_c .text.r5_tuplehash)
        *(.text.permute .text.permute.* .text.memcpy)
        *(.text.permute_in_c* .text.r5_sneik_permute* .text.r5_blnk_*)
        *(.text.r5_transform .text.r5_ntt_* .text.transform_rows* .text.copy_run .text.r5_wipe)
        *(.text.hot .text.hot.*)
        *(.text .text.*)
    } :code
    .rodata : {
        *(.rodata .rodata.* .srodata .srodata.*)
        . = ALIGN(4);
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
        __fini_array_end = .;
    } :code

    /* The pattern for thread-local variables, of which the C library has a few. */
    .tdata : ALIGN(8) { *(.tdata .tdata.*) . = ALIGN(8); } :code
    .tbss : { *(.tbss .tbss.*) } :code
    __tls_start = ADDR(.tdata);
    __tls_values_end = ADDR(.tdata) + SIZEOF(.tdata);
    __tls_end = ADDR(.tbss) + SIZEOF(.tbss);

    /* Initial values stay in the image, so that a reset finds them again. */
    __data_source = .;
    .data __data_source + SIZEOF(.data) : AT(__data_source) ALIGN(4) {
        __data_start = .;
        *(.data .data.* .sdata .sdata.*)
        . = ALIGN(4);
    } :data
    __data_end = .;
    __global_pointer$ = . + 0x400;
    .bss : ALIGN(32) {
        /* The variables that an accelerated call reads share one line of the data cache. */
        *(.sbss.r5cop_engines .sbss.r5_random .sbss.prepared)
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(32);
    } :data
    __free_start = .;

    /DISCARD/ : { *(.eh_frame .comment) }
}
