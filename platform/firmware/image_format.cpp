#include "platform/firmware/image_format.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "models/base/text_lines.hpp"
#include "platform/firmware/foreign_files.hpp"

namespace tandem {
namespace {

/// Machine code may start with ':' or 'S' too, but not go on with this many hex digits.
constexpr std::size_t kTellingDigits = 8;

std::optional<ImageFormat> format_of_record(std::string_view line, std::size_t fewest_digits) {
  const std::string_view digits = line.substr(1, kTellingDigits);
  if (digits.size() < fewest_digits ||
      !std::ranges::all_of(digits, [](unsigned char digit) { return std::isxdigit(digit) != 0; }))
    return std::nullopt;
  if (line.front() == ':') return ImageFormat::kIntelHex;
  if (line.front() == 'S' || line.front() == 's') return ImageFormat::kSRecords;
  return std::nullopt;
}

}  // namespace

ImageFormat format_of(const ImageFile& file) {
  const std::string_view bytes = file.bytes;
  if (bytes.empty())
    file.refuse("is empty, or cut off: it ends at byte 0x0; copy or build it again");
  if (std::string_view(ELFMAG).starts_with(bytes.substr(0, SELFMAG))) return ImageFormat::kElf;

  // In a text any record will do, so that a damaged first line is refused by its number.
  const bool text = is_text(bytes);
  TextLines lines(bytes);
  while (const auto line = lines.next()) {
    const bool may_be_cut_off = text && lines.number() == 1;
    if (const auto format = format_of_record(*line, may_be_cut_off ? 0 : kTellingDigits))
      return *format;
    if (!text) break;
  }
  refuse_if_foreign(file);
  return ImageFormat::kRawBinary;
}

std::string_view name_of(ImageFormat format) {
  static constexpr std::array kNames{"an ELF file", "an Intel HEX file", "an S-record file",
                                     "a raw binary"};
  return kNames.at(static_cast<std::size_t>(format));
}

}  // namespace tandem
