#pragma once

#include <string>

#include "egotrack/core/box.h"

namespace egotrack {

// These throw UsageError, with an example, for text that does not say one thing.

// "210,80,60,170", "(210, 80, 60, 170)", "210 80 60 170" or "210,5; 80; 60; 170". It may be empty or negative.
Box parse_box(const std::string& text);

// Seconds, from "83", "83,5", "1:23", "0:01:23.5", "83 s" or "1m23s".
double parse_moment(const std::string& text, const char* option = "--at");

// As parse_box() and parse_moment() read them: "210,80,60,170", and "1:23" or "1:02:03.5".
std::string box_text(const Box& box);
std::string moment_text(double seconds);

}  // namespace egotrack
