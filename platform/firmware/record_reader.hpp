#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "models/base/text_lines.hpp"
#include "platform/firmware/image_file.hpp"

namespace tandem {

/// What Intel HEX and S-records share: a record a line, each a mark and then bytes in hex, from a
/// length to a checksum; and an end record last.
class RecordReader {
 public:
  struct Syntax {
    /// What a line starts with, in upper case, and how many characters come before the bytes.
    char mark;
    std::size_t prefix;
    /// How many bytes the length does not count.
    std::size_t uncounted;
    /// Of all bytes, the checksum included.
    std::uint8_t sum;
    std::string_view end_record;
  };

  RecordReader(const ImageFile& file, const Syntax& syntax)
      : file_(file), syntax_(syntax), lines_(file.bytes) {}

  /// Moves to the next record and checks it. There must be one, since the end is still to come.
  void advance();
  /// Refuses anything after this record.
  void expect_end();

  std::size_t line() const { return lines_.number(); }
  std::string_view text() const { return text_; }
  /// Those between the length and the checksum.
  std::span<const std::uint8_t> fields() const {
    return std::span(bytes_).subspan(1, bytes_.size() - 2);
  }

  [[noreturn]] void refuse_damaged(std::string_view problem) const;

 private:
  void decode();

  const ImageFile& file_;
  Syntax syntax_;
  TextLines lines_;
  std::string_view text_;
  std::vector<std::uint8_t> bytes_;
};

/// Of up to four bytes.
std::uint32_t big_endian(std::span<const std::uint8_t> bytes);

}  // namespace tandem
