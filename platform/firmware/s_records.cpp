#include "platform/firmware/s_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "platform/firmware/record_reader.hpp"
#include "platform/firmware/segment_joiner.hpp"

namespace tandem {
namespace {

constexpr RecordReader::Syntax kSRecordSyntax{
    .mark = 'S', .prefix = 2, .uncounted = 1, .sum = 0xFF, .end_record = "S7, S8 or S9"};

enum class Purpose : std::uint8_t { kHeader, kData, kCount, kEnd };

struct SRecordType {
  char digit;
  Purpose kind;
  std::size_t address_bytes;
};

constexpr auto kTypes = std::to_array<SRecordType>({
    {'0', Purpose::kHeader, 2},
    {'1', Purpose::kData, 2},
    {'2', Purpose::kData, 3},
    {'3', Purpose::kData, 4},
    {'5', Purpose::kCount, 2},
    {'6', Purpose::kCount, 3},
    {'7', Purpose::kEnd, 4},
    {'8', Purpose::kEnd, 3},
    {'9', Purpose::kEnd, 2},
});

struct SRecord {
  Purpose kind;
  /// Or the count.
  std::uint32_t address;
  std::span<const std::uint8_t> data;
  std::size_t line;
};

SRecord next_s_record(RecordReader& reader) {
  reader.advance();
  const char digit = reader.text()[1];
  const auto* type = std::ranges::find(kTypes, digit, &SRecordType::digit);
  if (type == kTypes.end())
    reader.refuse_damaged(fmt::format("there is no record type S{}", digit));
  const auto fields = reader.fields();
  const bool holds_data = type->kind == Purpose::kHeader || type->kind == Purpose::kData;
  if (fields.size() < type->address_bytes || (!holds_data && fields.size() > type->address_bytes)) {
    reader.refuse_damaged(fmt::format("an S{} record has an address of {} bytes, not {}", digit,
                                      type->address_bytes, fields.size()));
  }
  return {.kind = type->kind,
          .address = big_endian(fields.first(type->address_bytes)),
          .data = fields.subspan(type->address_bytes),
          .line = reader.line()};
}

}  // namespace

ImageContents read_s_records(const ImageFile& file) {
  RecordReader reader(file, kSRecordSyntax);
  SegmentJoiner joiner(file);
  std::size_t data_records = 0;
  // A count is of the records before it or, if it has been moved, of all.
  std::vector<SRecord> counts_of_all;
  SRecord record = next_s_record(reader);
  for (; record.kind != Purpose::kEnd; record = next_s_record(reader)) {
    if (record.kind == Purpose::kData) {
      joiner.add(record.address, record.data, record.line);
      ++data_records;
    } else if (record.kind == Purpose::kCount && record.address != data_records) {
      counts_of_all.push_back(record);
    }
  }
  reader.expect_end();
  for (const SRecord& count : counts_of_all) {
    if (count.address == data_records) continue;
    file.refuse(fmt::format("has {} data records, and line {} counts {}; copy or build it again",
                            data_records, count.line, count.address));
  }
  ImageContents contents = joiner.join();
  // The end record cannot leave its address out, so tools write 0 for none.
  if (record.address != 0) contents.entry = record.address;
  return contents;
}

}  // namespace tandem
