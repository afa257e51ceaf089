#pragma once

#include <string>

#include "egotrack/output/table.h"

// The columns and cells that several tables share.
namespace egotrack::columns {

extern const Column kPerson, kKind, kName, kRole;
extern const Column kRecording, kTimeSource, kPeople;
extern const Column kFrame, kPhoto, kFrameDate, kFrameTime, kFrameUtc, kFrameMinutes;  // Of a row's first frame.
extern const Column kFirstPhoto, kLastPhoto, kFirstFrame, kLastFrame;
extern const Column kStartDate, kStart, kEndDate, kEnd, kStartUtc, kEndUtc;
extern const Column kGaze, kLookedAt, kLookedAtFace;

void put_minutes(CsvWriter& csv, Seconds length_s, int decimals = 3);
// With more digits, for times of which thousands are summed.
void put_exact_minutes(CsvWriter& csv, Seconds length_s);
// A part of a time that is unknown is unknown too, even if no photo falls in it.
void put_minutes(CsvWriter& csv, const Tally& part, const Tally& whole);
// The list, or NA for an empty one.
void put_words(CsvWriter& csv, const std::string& words);
void append(std::string& list, std::string_view item);

// For persons who come in order. It leaves out repeats, and whoever is no company.
void add_to_company(std::vector<const Profile*>& company, const Profile* profile);
// Whether a row's frames tell anything of who was there.
bool shows_company(const TableRow& row);
void put_number_of(Kind kind, CsvWriter& csv, const TableRow& row);

}  // namespace egotrack::columns
