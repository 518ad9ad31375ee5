/* What a Rust DLL takes from Microsoft's static start-up library. For the wheel that is tested under Wine, and no other. */
#include <windows.h>

BOOL WINAPI _DllMainCRTStartup(HINSTANCE module, DWORD reason, void *reserved) { return TRUE; }

/* The compiler refers to these by name, and Rust reads neither: a mark that floats are used, and C++'s table for types. */
int _fltused;
const void *const type_info_table __asm__("\"??_7type_info@@6B@\"") = 0;

/* Thread-local storage. The linker sorts sections by name, so these enclose Rust's variables and its callbacks. */
#define IN_SECTION(name) __attribute__((section(name), used))
ULONG _tls_index;
IN_SECTION(".tls") char _tls_start = 0;
IN_SECTION(".tls$ZZZ") char _tls_end = 0;
IN_SECTION(".CRT$XLA") const PIMAGE_TLS_CALLBACK before_callbacks = 0;
IN_SECTION(".CRT$XLZ") const PIMAGE_TLS_CALLBACK after_callbacks = 0;

const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&_tls_start,
    .EndAddressOfRawData = (ULONG_PTR)&_tls_end,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)(&before_callbacks + 1),
};

/* A function with a large frame calls this to touch the stack page by page. GCC's library has it under another name. */
__asm__(".text; .globl __chkstk; __chkstk: jmp ___chkstk_ms");
