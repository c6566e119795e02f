// Whether a thread shows that the reporter's set-up is at fault, by kb/tables/triage_grounds.toml. A likely cause does
// not: the same message comes of a package that the project built badly, or of a file that it forgot.
#pragma once

#include <string_view>

#include "engine/knowledge/signature.h"
#include "triage/conversation.h"

namespace culprit::triage {

// Whether it says that something is missing which is not known to be installed apart.
bool MayLackProjectsOwnPart(const v1::Finding& finding, const kb::Signature& signature);

// Why the project may as well be at fault; empty when it cannot. The case has a finding of `signature`, with a cause.
std::string_view WhyGroundless(const Case& item, const kb::Signature& signature, const Conversation& conversation);

}  // namespace culprit::triage
