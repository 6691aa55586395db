// The values that pass between the parts of wringer. They are the protobuf messages themselves,
// held in an arena; wringer.proto describes the fields. A string field is never NULL.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"
#include "wringer.pb-c.h"

typedef Wringer__Case wr_case;
typedef Wringer__Input wr_input;
typedef Wringer__Resource wr_resource;
typedef Wringer__Attachment wr_attachment;
typedef Wringer__Witness wr_witness;
typedef Wringer__Place wr_place;
typedef Wringer__Symptom wr_symptom;
typedef Wringer__StepRun wr_step_run;
typedef Wringer__Verdict wr_verdict;
typedef Wringer__Signature wr_signature;
typedef Wringer__Finding wr_finding;

#define WR_LANGUAGE(name) WRINGER__LANGUAGE__##name
#define WR_TASK(name) WRINGER__TASK__##name
#define WR_RESOURCE(name) WRINGER__RESOURCE__KIND__##name
#define WR_OUTCOME(name) WRINGER__VERDICT__OUTCOME__##name
#define WR_KIND(name) WRINGER__SYMPTOM__KIND__##name
#define WR_DIFFERENCE(name) WRINGER__SYMPTOM__DIFFERENCE__##name
#define WR_ENDING(name) WRINGER__STEP_RUN__ENDING__##name
#define WR_DOUBT(name) WRINGER__DOUBT__##name
#define WR_ASSURANCE(name) WRINGER__ASSURANCE__##name
typedef Wringer__Language wr_language;
typedef Wringer__Task wr_task;
typedef Wringer__Resource__Kind wr_resource_kind;
typedef Wringer__Verdict__Outcome wr_outcome;
typedef Wringer__Symptom__Kind wr_kind;
typedef Wringer__StepRun__Ending wr_ending;
typedef Wringer__Doubt wr_doubt;
typedef Wringer__Assurance wr_assurance;

// What a step takes or gives: a shader with its language, included files, environment, options and
// inputs. It has the form of a case, whose task, compiler and passes then mean nothing.
typedef wr_case wr_artifact;
typedef WR_VECTOR(wr_case *) wr_cases;

// Of cases and JSON files, and of findings. triage/migration.h brings older findings up to date.
enum { WR_FORMAT_VERSION = 1, WR_FINDING_FORMAT_VERSION = 2 };
#define WR_DEFAULT_TARGET_ENV "vulkan1.1"

// An empty SPIR-V case for the default target environment.
wr_case *wr_case_create(wr_arena *arena);
wr_case *wr_case_clone(wr_arena *arena, const wr_case *original);

// The usual ending of a file in the language: "spv", "hlsl".
const char *wr_language_extension(wr_language language);

// The stored form: a magic number, then the message.
wr_bytes wr_case_encode(wr_arena *arena, const wr_case *test_case);
bool wr_case_has_magic(wr_bytes bytes);
wr_case *wr_case_decode(wr_arena *arena, wr_bytes bytes, wr_error *error);
wr_bytes wr_finding_encode(wr_arena *arena, const wr_finding *finding);
bool wr_finding_has_magic(wr_bytes bytes);
wr_finding *wr_finding_decode(wr_arena *arena, wr_bytes bytes, wr_error *error);

// The getters return views, and the setters keep what they are given without copying it.
wr_bytes wr_case_shader(const wr_case *test_case);
wr_words wr_case_words(const wr_case *test_case);
wr_strings wr_case_passes(const wr_case *test_case);
wr_strings wr_case_options(const wr_case *test_case);
void wr_case_set_shader(wr_case *test_case, wr_bytes shader);
void wr_case_set_words(wr_case *test_case, wr_words words);
void wr_case_set_passes(wr_case *test_case, wr_strings passes);
void wr_case_set_options(wr_case *test_case, wr_strings options);
void wr_case_add_option(wr_arena *arena, wr_case *test_case, const char *option);
void wr_case_add_input(wr_arena *arena, wr_case *test_case, wr_input *input);
void wr_case_attach(wr_arena *arena, wr_case *test_case, const char *name, wr_bytes data);

wr_input *wr_input_create(wr_arena *arena);
wr_input *wr_input_clone(wr_arena *arena, const wr_input *original);
// Adds a resource with a copy of `data`.
wr_resource *wr_input_add(wr_arena *arena, wr_input *input, wr_resource_kind kind, uint32_t set,
                          uint32_t binding, wr_bytes data);
wr_resource *wr_input_find(const wr_input *input, wr_resource_kind kind, uint32_t set,
                           uint32_t binding, uint32_t array_element);
// 1 along an axis that the input leaves out.
uint32_t wr_input_workgroup_count(const wr_input *input, size_t axis);
