/* sql2sqlx compile PROJECT. Its flags are Dataform's, not the converter's. */
#include "cli/cli.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const sql2sqlx_option FLAGS[] = {
    {"help", NULL, "print this help"},
    {"json", NULL, "print the graph, as dataform compile --json does"},
    {"vars", "NAME=VALUE,...", "set variables"},
    {"var", "NAME=VALUE", "set one variable, whose value may hold commas"},
    {"default-database", "PROJECT", "override the default project"},
    {"default-project", "PROJECT", "the same"},
    {"default-schema", "DATASET", "override the default dataset"},
    {"default-dataset", "DATASET", "the same"},
    {"default-location", "LOCATION", "override the default location"},
    {"assertion-schema", "DATASET", "override the dataset of assertions"},
    {"database-suffix", "TEXT", "add _TEXT to each project"},
    {"schema-suffix", "TEXT", "add _TEXT to each dataset"},
    {"table-prefix", "TEXT", "put TEXT_ before each name"},
    {"timeout", "TIME", "how long the project's code may run (default: 5m)"},
    {"memory", "MB", "how much memory it may take (default: 2048)"},
};

enum { FLAG_COUNT = sizeof FLAGS / sizeof *FLAGS, FIRST_CODE = 256, HELP = FIRST_CODE, JSON };

typedef struct {
    Arguments arguments;
    bool wants_json;
    const char **options; /* names and values in turn, with room for every word */
} Request;

static void print_compile_help(void) {
    puts("usage: sql2sqlx compile [PROJECT] [options]\n\n"
         "Compiles a Dataform project, by default the one in this folder. It contacts nothing.\n");
    for (size_t i = 0; i < FLAG_COUNT; i++) print_flag_help(&FLAGS[i]);
    puts("\nExit status: 0 compiled; 1 the project has errors; 2 bad usage.");
}

static bool parse_request(int argc, char **argv, Request *request) {
    struct option flags[FLAG_COUNT + 1] = {0};
    for (int i = 0; i < FLAG_COUNT; i++)
        flags[i] = (struct option){FLAGS[i].name, FLAGS[i].value ? required_argument : no_argument,
                                   NULL, FIRST_CODE + i};
    const char **option = request->options;
    for (int code; (code = getopt_long(argc, argv, "-:h", flags, NULL)) != -1;) {
        if (code == ':') return !report_error("%s needs a value", argv[optind - 1]);
        if (code == '?')
            return !report_error("unknown flag %s; see sql2sqlx compile --help", argv[optind - 1]);
        if (code == 1 && !set_input(&request->arguments, optarg)) return false;
        request->arguments.wants_help |= code == HELP || code == 'h';
        request->wants_json |= code == JSON;
        if (code <= JSON) continue;
        *option++ = FLAGS[code - FIRST_CODE].name;
        *option++ = optarg;
    }
    while (optind < argc) {
        if (!set_input(&request->arguments, argv[optind++])) return false;
    }
    return true;
}

static int print_graph(const sql2sqlx_graph *graph, bool wants_json) {
    size_t errors = 0;
    if (graph->notice) fprintf(stderr, "sql2sqlx: note: %s\n", graph->notice);
    for (; graph->errors[errors]; errors++) {
        const sql2sqlx_graph_error *error = graph->errors[errors];
        if (error->line)
            fprintf(stderr, "%s:%zu: error: %s\n", error->path, error->line, error->message);
        else fprintf(stderr, "%s: error: %s\n", error->path, error->message);
    }
    if (wants_json) fputs(graph->json, stdout);
    else
        printf("Tables and views: %zu. Operations: %zu. Assertions: %zu. Declarations: %zu. Tests: "
               "%zu. Errors: %zu.\n",
               graph->tables, graph->operations, graph->assertions, graph->declarations,
               graph->tests, errors);
    return errors ? EXIT_SOME_FAILED : EXIT_CONVERTED;
}

static int serve(sql2sqlx *conversion, const Request *request) {
    if (request->arguments.wants_help) {
        print_compile_help();
        return EXIT_CONVERTED;
    }
    const char *folder = request->arguments.input ? request->arguments.input : ".";
    if (!is_folder(folder)) return report_error("%s is not a folder", folder);
    const sql2sqlx_graph *graph;
    sql2sqlx_status status = sql2sqlx_compile(conversion, folder, request->options, &graph);
    if (!status) return print_graph(graph, request->wants_json);
    check(conversion, status);
    return status == SQL2SQLX_BAD_PROJECT ? EXIT_SOME_FAILED : EXIT_ERROR;
}

int run_compile(int argc, char **argv) {
    Request request = {.options = calloc(2 * (size_t)argc, sizeof(const char *))};
    sql2sqlx *conversion = sql2sqlx_new();
    int status = EXIT_ERROR;
    if (!conversion || !request.options) report_error("out of memory");
    else if (parse_request(argc, argv, &request)) status = serve(conversion, &request);
    sql2sqlx_free(conversion);
    free(request.options);
    return status;
}
