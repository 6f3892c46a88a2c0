/* Finds whatever has the shape of a placeholder, and weighs each by where it stands. */
#ifndef SQL2SQLX_PLACEHOLDERS_SCAN_H
#define SQL2SQLX_PLACEHOLDERS_SCAN_H

#include "placeholders/shapes.h"
#include "source/source.h"

typedef enum {
    EVIDENCE_NONE,       /* SQL often looks so: only a variable's name makes it a placeholder */
    EVIDENCE_IF_CHOSEN,  /* a placeholder if the user chose its syntax */
    EVIDENCE_UNMISTAKEN, /* enough to say that the file is a template */
} Evidence;

typedef enum { IN_CODE, IN_NAME, IN_STRING, IN_COMMENT, IN_JAVASCRIPT } Surroundings;

typedef struct {
    Span span;
    Shape shape;
    Surroundings surroundings;
    Evidence evidence;
    bool is_in_lone_string; /* not bytes, and not joined to another, so an expression can replace it
                             */
    bool is_replaced_by_sql; /* it is all of a string that REPLACE() looks for */
} Sighting;

typedef struct {
    VEC(Sighting) sightings;
    uint32_t logic_at;   /* the first Jinja logic, or NO_INDEX */
    uint32_t doubled_at; /* the first {{ in a string that is neither that nor a placeholder */
} Scan;

/* `chosen` has a bit for each syntax in use: it settles whether ${x} is one thing, or $ and {x}. */
Scan scan_for_placeholders(Str text, unsigned chosen, Arena *arena);

#endif
