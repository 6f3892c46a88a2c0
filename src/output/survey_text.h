/* What `init` writes, and what it says. */
#ifndef SQL2SQLX_OUTPUT_SURVEY_TEXT_H
#define SQL2SQLX_OUTPUT_SURVEY_TEXT_H

#include "survey/survey.h"

Str settings_text(Survey *survey);
Str findings_text(Survey *survey);

#endif
