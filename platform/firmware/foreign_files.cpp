#include "platform/firmware/foreign_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>

namespace tandem {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kUnpack = "unpack it, and name the firmware inside";
constexpr std::string_view kLink = "link it into a program, as `tandem build` does";
constexpr std::string_view kCrossCompile = "build it for this core, as `tandem build` does";
constexpr std::string_view kNameTheOutput =
    "name the linker's output, or make one with `tandem build`";

struct ForeignFormat {
  std::string_view magic;
  std::string_view what;
  std::string_view fix;
  std::size_t offset = 0;
};

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"\xCE\xFA\xED\xFE", "a Mach-O file", kCrossCompile},
    {"\xCF\xFA\xED\xFE", "a Mach-O file", kCrossCompile},
    {"\xCA\xFE\xBA\xBE", "a universal Mach-O file or a Java class", kCrossCompile},
    {"\0asm"sv, "WebAssembly", kCrossCompile},
    {"BC\xC0\xDE", "LLVM bitcode", kLink},
    {"!<arch>\n", "an ar archive, such as a static library", kLink},
    {"!<thin>\n", "an ar archive, such as a static library", kLink},
    {"PK\3\4", "a zip archive", kUnpack},
    {"ustar", "a tar archive", kUnpack, 257},
    {"7z\xBC\xAF\x27\x1C", "a 7z archive", kUnpack},
    {"Rar!\x1A\x07", "a RAR archive", kUnpack},
    {"\x1F\x8B\x08", "a gzip archive", kUnpack},
    {"1AY&SY", "a bzip2 archive", kUnpack, 4},
    {"\3757zXZ", "an xz archive", kUnpack},
    {"\x28\xB5\x2F\xFD", "a zstd archive", kUnpack},
    {"UF2\nWQ]\x9E", "a UF2 file for a bootloader", kNameTheOutput},
    {"DfuSe\1", "a DfuSe file for a bootloader", kNameTheOutput},
    {"\x27\x05\x19\x56", "a U-Boot image", kNameTheOutput},
    {"%PDF-", "a PDF document", kNameTheOutput},
    {"\x89PNG", "a PNG picture", kNameTheOutput},
});

bool has_at(std::string_view bytes, std::size_t offset, std::string_view magic) {
  return offset <= bytes.size() && bytes.substr(offset).starts_with(magic);
}

/// "MZ" alone could be an instruction, so this follows the DOS header to the real one.
bool is_portable_executable(std::string_view bytes) {
  constexpr std::size_t kPointer = 0x3C;
  if (!bytes.starts_with("MZ") || bytes.size() < kPointer + 4) return false;
  const auto* pointer = reinterpret_cast<const unsigned char*>(&bytes[kPointer]);
  return has_at(bytes, boost::endian::load_little_u32(pointer), "PE\0\0"sv);
}

bool is_ascii_text(unsigned char byte) {
  // Escape colours a log, and Ctrl-Z ends a DOS file.
  return (byte >= ' ' && byte <= '~') || (byte >= '\t' && byte <= '\r') || byte == 0x1A ||
         byte == 0x1B;
}

bool is_most(std::size_t part, std::size_t whole) { return 4 * part >= 3 * whole; }

/// A byte-order mark proves nothing: ARM's `b .` starts with the same two bytes.
bool is_utf16_text(std::string_view bytes) {
  const std::size_t units = bytes.size() / 2;
  const auto is_mostly_ascii = [&](std::size_t low_byte) {
    std::size_t ascii = 0;
    for (std::size_t at = low_byte; at < 2 * units; at += 2)
      ascii += bytes[at ^ 1] == '\0' && is_ascii_text(bytes[at]) ? 1 : 0;
    return is_most(ascii, units);
  };
  return units >= 4 && (is_mostly_ascii(0) || is_mostly_ascii(1));
}

}  // namespace

bool is_text(std::string_view bytes) {
  const auto is_control = [](unsigned char byte) { return byte < 0x80 && !is_ascii_text(byte); };
  if (std::ranges::any_of(bytes, is_control)) return false;
  if (is_most(std::ranges::count_if(bytes, is_ascii_text), bytes.size())) return true;
  // The conversion drops what is not UTF-8.
  return boost::locale::conv::utf_to_utf<char>(bytes.data(), bytes.data() + bytes.size()) == bytes;
}

void refuse_if_foreign(const ImageFile& file) {
  const auto refuse = [&file](std::string_view what, std::string_view fix) {
    file.refuse(
        fmt::format("is {}, not an ELF file, Intel HEX, S-records or a raw binary; {}", what, fix));
  };
  const std::string_view bytes = file.bytes;
  for (const ForeignFormat& signature : kForeignFormats) {
    if (has_at(bytes, signature.offset, signature.magic)) refuse(signature.what, signature.fix);
  }
  if (is_portable_executable(bytes)) refuse("a Windows PE file", kCrossCompile);
  if (is_text(bytes)) refuse("text", kNameTheOutput);
  if (is_utf16_text(bytes))
    refuse("UTF-16 text", "if it holds HEX or S-records, save it as ASCII or UTF-8");
  for (const char blank : {'\x00', '\xFF'}) {
    if (bytes.find_first_not_of(blank) == std::string_view::npos)
      refuse(fmt::format("blank (every byte is {:#04x})", blank & 0xFF), kNameTheOutput);
  }
}

}  // namespace tandem
