#include "platform/firmware/elf_file.hpp"

#include <fmt/core.h>
#include <gelf.h>

#include <algorithm>

#include "platform/config/files.hpp"
#include "platform/firmware/architecture.hpp"
#include "platform/firmware/dwarf_info.hpp"
#include "platform/firmware/occupied_parts.hpp"

namespace tandem {
namespace {

bool is_code_section(Elf* elf, unsigned index) {
  GElf_Shdr header;
  return gelf_getshdr(elf_getscn(elf, index), &header) != nullptr &&
         (header.sh_flags & SHF_EXECINSTR) != 0;
}

void require(const ImageFile& file, std::uint64_t offset, std::uint64_t size,
             std::string_view part) {
  if (offset + size <= file.bytes.size()) return;
  file.refuse(
      fmt::format("is cut off: it ends at byte {:#x}, and its {} at {:#x}; copy or build it again",
                  file.bytes.size(), part, offset + size));
}

ImageContents open(ImageFile& file, std::string_view architecture) {
  require(file, 0, sizeof(Elf32_Ehdr), "ELF header");
  elf_version(EV_CURRENT);
  ImageContents contents{.elf = {elf_memory(file.bytes.data(), file.bytes.size()), elf_end}};
  GElf_Ehdr header;
  if (gelf_getehdr(contents.elf.get(), &header) == nullptr)
    file.refuse("has a broken ELF header; copy or build it again");

  if (const std::string found = architecture_of(contents.elf.get()); found != architecture) {
    file.refuse(
        fmt::format("was built for {}, as its ELF header says, and the core runs {}; build it for "
                    "this core, as `tandem build` does",
                    found, architecture));
  }
  if (header.e_type != ET_EXEC)
    file.refuse(
        "is not a linked executable, as its ELF header says; link it statically, as `tandem build` "
        "does");
  if (header.e_machine == EM_RISCV && (header.e_flags & EF_RISCV_FLOAT_ABI) != 0) {
    file.refuse(
        "passes values in floating-point registers, as its ELF header says, and the core has none; "
        "build it with -mabi=ilp32 and a -march without f, d or g, as `tandem build` does");
  }
  require(file, header.e_phoff, std::uint64_t{header.e_phnum} * sizeof(Elf32_Phdr),
          "program headers");
  require(file, header.e_shoff, std::uint64_t{header.e_shnum} * sizeof(Elf32_Shdr),
          "section headers");
  contents.entry = static_cast<std::uint32_t>(header.e_entry);
  return contents;
}

void read_segments(const ImageFile& file, ImageContents& contents) {
  constexpr std::size_t kMostSegments = 256;
  std::size_t count = 0;
  std::uint64_t loaded = 0;  // Segments may share their bytes, so the file's size is no bound.
  GElf_Phdr header;
  for (int index = 0; gelf_getphdr(contents.elf.get(), index, &header) != nullptr; ++index) {
    if (header.p_type != PT_LOAD || header.p_memsz == 0) continue;
    // The offset of a segment without bytes means nothing, and may lie past the end.
    const std::uint64_t offset = header.p_filesz == 0 ? 0 : header.p_offset;
    require(file, offset, header.p_filesz, fmt::format("segment {}", index));
    loaded += header.p_filesz;
    if (++count > kMostSegments || loaded > kLargestImageMebibytes * kMebibyte) {
      file.refuse(fmt::format(
          "has more to load than the limit of {} segments and {} MiB; check its linker script",
          kMostSegments, kLargestImageMebibytes));
    }
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(file.bytes.data()) + offset,
                          header.p_filesz);
    for (const auto& [begin, end] : occupied_parts(contents.elf.get(), header, bytes)) {
      const std::size_t first = std::min<std::size_t>(begin, bytes.size());
      const std::size_t last = std::min<std::size_t>(end, bytes.size());
      contents.segments.push_back(
          {.load_address = static_cast<std::uint32_t>(header.p_paddr + begin),
           .bytes = bytes.subspan(first, last - first),
           .run_address = static_cast<std::uint32_t>(header.p_vaddr + begin),
           .run_size = static_cast<std::uint32_t>(end - begin)});
    }
  }
  if (contents.segments.empty()) file.refuse("has no segment to load; check its linker script");
}

void read_symbols(const ImageFile& file, ImageContents& contents) {
  for (Elf_Scn* section = nullptr;
       (section = elf_nextscn(contents.elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    require(file, header.sh_offset, header.sh_size, "symbol table");
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym entry;
    for (int index = 0; gelf_getsym(table, index, &entry) != nullptr; ++index) {
      const char* name = elf_strptr(contents.elf.get(), header.sh_link, entry.st_name);
      if (name == nullptr || *name == '\0' || entry.st_shndx == SHN_UNDEF) continue;
      // Such names only mark where ARM code, Thumb code and data begin.
      if (*name == '$' && entry.st_size == 0) continue;
      Symbol symbol{.name = name,
                    .kind = Symbol::Kind::kVariable,
                    .address = static_cast<std::uint32_t>(entry.st_value),
                    .size = static_cast<std::uint32_t>(entry.st_size),
                    .global = GELF_ST_BIND(entry.st_info) != STB_LOCAL};
      const unsigned type = GELF_ST_TYPE(entry.st_info);
      if (type == STT_FUNC) {
        symbol.kind = Symbol::Kind::kFunction;
        symbol.is_thumb = (symbol.address & 1) != 0;
        symbol.address &= ~1U;
      } else if (type == STT_NOTYPE && is_code_section(contents.elf.get(), entry.st_shndx)) {
        symbol.kind = Symbol::Kind::kLabel;
      } else if (type != STT_OBJECT && type != STT_NOTYPE) {
        continue;
      }
      contents.symbols.add(std::move(symbol));
    }
  }
}

}  // namespace

ImageContents read_elf(ImageFile& file, std::string_view architecture) {
  ImageContents contents = open(file, architecture);
  read_segments(file, contents);
  read_symbols(file, contents);
  contents.debug_info = std::make_unique<DwarfInfo>(contents.elf.get());
  return contents;
}

}  // namespace tandem
