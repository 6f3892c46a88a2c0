#include "deploy/readiness.h"

#include "base/utf8.h"

ActionVec actions_of_run(Arena *arena, const PipelineRun *run) {
    ActionVec all = {0};
    for (uint32_t s = 0; s < run->stretches.count; s++) {
        ActionVec actions = run->stretches.items[s]->actions;
        for (uint32_t i = 0; i < actions.count; i++) VEC_PUSH(arena, &all, actions.items[i]);
    }
    return all;
}

ActionVec held_actions_of_run(Arena *arena, const PipelineRun *run) {
    ActionVec all = actions_of_run(arena, run);
    ActionVec held = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.items[i]->restraints.hold) VEC_PUSH(arena, &held, all.items[i]);
    }
    return held;
}

bool task_has_failed(const Project *project, const Task *task) {
    uint32_t file = project->file_of_task[task->number];
    return file != NO_INDEX && project->files.items[file].failure.len;
}

bool has_failed_task(const Project *project, const Pipeline *pipeline) {
    for (uint32_t i = 0; i < pipeline->tasks.count; i++) {
        if (task_has_failed(project, pipeline->tasks.items[i])) return true;
    }
    return false;
}

bool is_to_switch(const Project *project, const PipelineRun *run) {
    if (run->pipeline->is_paused) return false;
    if (has_failed_task(project, run->pipeline)) return true;

    for (uint32_t s = 0; s < run->stretches.count; s++) {
        ActionVec actions = run->stretches.items[s]->actions;
        for (uint32_t i = 0; i < actions.count; i++) {
            if (!actions.items[i]->options->disabled) return true;
        }
    }
    return false;
}

bool terraform_can_spell(Arena *scratch, const PipelineRun *run) {
    Str name = run->pipeline->name;
    return str_equal(name, utf8_composed(scratch, name));
}

Schedule schedule_of_pipeline(const Pipeline *pipeline) {
    Str text = pipeline->schedule.len ? pipeline->schedule : STR(ON_DEMAND);
    return schedule_read(text, pipeline->timezone);
}
