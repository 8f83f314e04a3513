// Preloaded, so that Alpine's libraries run on Debian's musl 1.2.3, which ignores their packed
// relocations (DT_RELR in the ELF gABI). musl 1.2.4 applies them itself, and then this does
// nothing.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>

static size_t tag_of(const struct dl_phdr_info *object, Elf64_Sxword wanted) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    if (object->dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    const Elf64_Dyn *tag = (const Elf64_Dyn *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    for (; tag->d_tag; tag++)
      if (tag->d_tag == wanted) return tag->d_un.d_val;
  }
  return 0;
}

static void make_writable(const struct dl_phdr_info *object) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const size_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
    if (object->dlpi_phdr[i].p_type == PT_GNU_RELRO)
      mprotect((void *)(start & -4096), start % 4096 + object->dlpi_phdr[i].p_memsz,
               PROT_READ | PROT_WRITE);
  }
}

static int relocate(struct dl_phdr_info *object, size_t size, void *unused) {
  const size_t base = object->dlpi_addr, *entry = (const size_t *)(base + tag_of(object, DT_RELR));
  size_t bytes = tag_of(object, DT_RELRSZ), *where = NULL;
  if (!bytes || *(size_t *)(base + *entry) >= base) return 0;
  make_writable(object);
  for (; bytes; entry++, bytes -= sizeof *entry) {
    if (*entry & 1) {
      for (int bit = 1; bit < 64; bit++, where++)
        if (*entry >> bit & 1) *where += base;
    } else {
      where = (size_t *)(base + *entry);
      *where++ += base;
    }
  }
  return 0;
}

// The program, which comes first, took its copies of C++'s tables before they were relocated.
static int copy_again(struct dl_phdr_info *program, size_t size, void *unused) {
  const size_t base = program->dlpi_addr;
  const Elf64_Rela *entry = (const Elf64_Rela *)(base + tag_of(program, DT_RELA));
  const Elf64_Sym *symbols = (const Elf64_Sym *)(base + tag_of(program, DT_SYMTAB));
  const char *names = (const char *)(base + tag_of(program, DT_STRTAB));
  make_writable(program);
  for (size_t count = tag_of(program, DT_RELASZ) / sizeof *entry; count; count--, entry++) {
    const Elf64_Sym *symbol = symbols + ELF64_R_SYM(entry->r_info);
    const char *name = names + symbol->st_name;
    if (ELF64_R_TYPE(entry->r_info) == R_X86_64_COPY && !strncmp(name, "_ZT", 3))
      memcpy((void *)(base + entry->r_offset), dlsym(RTLD_NEXT, name), symbol->st_size);
  }
  return 1;
}

__attribute__((constructor)) static void start(void) {
  dl_iterate_phdr(relocate, NULL);
  dl_iterate_phdr(copy_again, NULL);
}
