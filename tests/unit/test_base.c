#include "api/option_values.h"
#include "base/formats/yaml_text.h"
#include "base/map.h"
#include "base/utf8.h"
#include "project/files/glob.h"
#include "testing.h"

static void natural_order_compares_numbers_by_value(void **state) {
    (void)state;
    const char *sorted[] = {
        "02_a", "2_a", "2_b", "10_a", "a", "a/9", "a/10", "a9", "a99999999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(sorted); i++) {
        for (size_t j = 0; j < COUNT_OF(sorted); j++) {
            int order = str_compare_natural(str_from(sorted[i]), str_from(sorted[j]));
            assert_int_equal((order > 0) - (order < 0), compare_numbers(i, j));
        }
    }
}

typedef struct {
    uint32_t key, place;
} Keyed;

/* Small items, and those that are too large to be moved in one piece. */
static void sorting_keeps_ties_in_their_order(void **state) {
    const size_t sizes[] = {sizeof(Keyed), 24, 1000};
    const uint32_t key_counts[] = {1, 3, 50, UINT32_MAX};
    uint32_t random = 1;

    for (size_t count = 0; count < 3000; count += 1 + count / 4) {
        for (size_t trial = 0; trial < COUNT_OF(sizes) * COUNT_OF(key_counts); trial++) {
            size_t size = sizes[trial % COUNT_OF(sizes)];
            char *items = arena_zeroed(*state, count + 1, size);
            for (uint32_t i = 0; i < count; i++) {
                random = random * 1664525 + 1013904223;
                Keyed item = {(random >> 8) % key_counts[trial / COUNT_OF(sizes)], i};
                memset(items + i * size, (int)i, size);
                memcpy(items + i * size, &item, sizeof item);
            }
            const char *unsorted = arena_copy(*state, items, (count + 1) * size);

            stable_sort(items, count, size, compare_indexes);
            const Keyed *previous = NULL;
            for (size_t i = 0; i < count; i++) {
                const Keyed *item = (const void *)(items + i * size);
                assert_true(memcmp(item, unsorted + item->place * size, size) == 0);
                if (previous) assert_true(previous->key <= item->key);
                if (previous && previous->key == item->key)
                    assert_true(previous->place < item->place);
                previous = item;
            }
        }
    }
}

static void a_switch_is_read_in_any_case(void **state) {
    (void)state;
    const struct {
        const char *text;
        bool value;
    } cases[] = {{"", true}, {"false", false}, {"True", true}, {"False", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool value = !cases[i].value;
        assert_null(set_switch(&value, str_from(cases[i].text)));
        assert_int_equal(value, cases[i].value);
    }

    bool unused;
    assert_non_null(set_switch(&unused, STR("no")));
}

static void the_fingerprint_is_fnv1a(void **state) {
    (void)state;
    assert_true(str_fingerprint(STR("foobar")) == 0x85944171f73967e8U);
}

static void a_map_keeps_its_keys_as_it_grows(void **state) {
    Map map = {.arena = *state, .ignores_case = true};
    for (uint32_t i = 0; i < 1000; i++) *map_slot(&map, str_format(*state, "a_long_key_%u", i)) = i;
    for (uint32_t i = 0; i < 1000; i++)
        assert_int_equal(map_get(&map, str_format(*state, "A_LONG_KEY_%u", i)), i);
    assert_false(map_has(&map, STR("a_long_key_1000")));
}

static void malformed_utf8_is_found(void **state) {
    assert_int_equal(utf8_valid_length(STR("0123456789\xc3\xa9\xf0\x9f\x98\x80")), 16);
    const char *malformed[] = {"a\xc0\x80", "a\xed\xa0\x80", "a\xf4\x90\x80\x80", "a\xe2\x80",
                               "a\x80"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_int_equal(utf8_valid_length(str_from(malformed[i])), 1);
    assert_string_equal(utf8_printable(*state, STR("a\n\x1b\xff\xc3\xa9")).ptr, "a\?\?\?\xc3\xa9");
}

static void json_is_indented_for_its_place_and_always_valid(void **state) {
    Arena *arena = *state;
    Value numbers = EMPTY_LIST;
    value_push(arena, &numbers, number_value(3));
    value_push(arena, &numbers, number_value(0.5));
    Value record = EMPTY_RECORD;
    value_set_text(arena, &record, "a\xff", STR("b\n"));
    value_set(arena, &record, "empty", EMPTY_LIST);
    value_set(arena, &record, "numbers", numbers);

    Buf out = {.arena = arena};
    value_write_json(&out, record, 1);
    assert_string_equal(
        buf_str(&out).ptr,
        "{\n    \"a\ufffd\": \"b\\n\",\n    \"numbers\": [\n      3,\n      0.5\n    ]\n  }");
    assert_string_equal(value_json(arena, record).ptr,
                        "{\n  \"a\ufffd\": \"b\\n\",\n  \"empty\": [],\n  \"numbers\": [\n    3,\n "
                        "   0.5\n  ]\n}\n");
}

static void yaml_has_quotes_wherever_a_reader_could_doubt(void **state) {
    Value record = EMPTY_RECORD;
    value_set_text(*state, &record, "no", STR("1"));
    value_set_text(*state, &record, "a-b", STR("\"\n\u00e9"));
    assert_string_equal(yaml_text(*state, record).ptr, "\"no\": \"1\"\na-b: \"\\\"\\n\u00e9\"\n");
    assert_string_equal(yaml_quoted(*state, STR("")).ptr, "\"\"");
}

static void a_glob_matches_the_last_parts_of_a_path(void **state) {
    assert_true(glob_matches_end(*state, STR("*.sql"), STR("a/b/c.sql")));
    assert_true(glob_matches_end(*state, STR("b/*.sql"), STR("a/b/c.sql")));
    assert_true(glob_matches_end(*state, STR("a/**/c.sql"), STR("a/c.sql")));
    assert_true(glob_matches_end(*state, STR("a/**/c.sql"), STR("a/b/b/c.sql")));
    assert_false(glob_matches_end(*state, STR("a/*.sql"), STR("a/b/c.sql")));
    assert_false(glob_matches_end(*state, STR("*.sql"), STR("a.sql/c.txt")));
}

static void ask_for_too_much(void *arena) { arena_alloc(arena, SIZE_MAX); }

static void exhaustion_returns_to_the_guard(void **state) {
    Guard guard;
    Arena *arena = *state;
    arena->guard = &guard;
    assert_false(guard_run(&guard, ask_for_too_much, arena));
    arena->guard = NULL;
}

static void rewinding_keeps_earlier_blocks_and_frees_later_chunks(void **state) {
    Arena *arena = *state;
    const char *kept = arena_copy(arena, "kept", sizeof "kept");
    Arena before = *arena;
    for (int i = 0; i < 100; i++) arena_zeroed(arena, 1, 10000);

    arena_rewind(arena, before);
    assert_int_equal(arena->size, before.size);
    arena_zeroed(arena, 1, 10000);
    assert_string_equal(kept, "kept");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(natural_order_compares_numbers_by_value),
        cmocka_unit_test(a_switch_is_read_in_any_case),
        cmocka_unit_test(the_fingerprint_is_fnv1a),
        ARENA_TEST(sorting_keeps_ties_in_their_order),
        ARENA_TEST(a_map_keeps_its_keys_as_it_grows),
        ARENA_TEST(malformed_utf8_is_found),
        ARENA_TEST(json_is_indented_for_its_place_and_always_valid),
        ARENA_TEST(yaml_has_quotes_wherever_a_reader_could_doubt),
        ARENA_TEST(a_glob_matches_the_last_parts_of_a_path),
        ARENA_TEST(rewinding_keeps_earlier_blocks_and_frees_later_chunks),
        ARENA_TEST(exhaustion_returns_to_the_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
