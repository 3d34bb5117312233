/* Added to the linker's own script for every program. */

VERSION { { global: hopsim_program; local: *; }; }

/* Under these names the dynamic loader leaves constructors and destructors alone. Each task runs them.
   Those of libraries come first, as in a process. */
SECTIONS {
  .hopsim.constructors : ALIGN(8) {
    HIDDEN(hopsim_constructors = .);
    KEEP(*libhopsim_*.a:(.init_array*))
    KEEP(*libstdc++.a:(.init_array*))
    KEEP(*(SORT_BY_NAME(.hopsim.init.*)))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    HIDDEN(hopsim_constructors_end = .);
  }
  .hopsim.destructors : ALIGN(8) {
    HIDDEN(hopsim_destructors = .);
    KEEP(*libhopsim_*.a:(.fini_array*))
    KEEP(*(SORT_BY_NAME(.hopsim.fini.*)))
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
    KEEP(*(.fini_array))
    HIDDEN(hopsim_destructors_end = .);
  }
}
INSERT BEFORE .dynamic;

/* Keeps the libraries, which are not counted, apart from the program's own code. */
SECTIONS {
  .hopsim.libraries : {
    *libhopsim_*.a:(.text .text.*)
    *libstdc++.a:(.text .text.*)
    HIDDEN(hopsim_counted_code = .);
  }
}
INSERT BEFORE .text;
