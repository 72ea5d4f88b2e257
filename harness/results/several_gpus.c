#include "results/several_gpus.h"

#include "base/base.h"
#include "base/members.h"
#include "results/outcome.h"

#include <stdlib.h>

static const char *const keys_of_a_gpu[] = {"gpu", "label", "driver", "toolkit", "device"};

json_t *results_by_gpu(json_t *results)
{
    const json_t *gpus = json_object_get(results, "gpus");
    json_t *runs = json_array_size(gpus) ? json_array() : json_pack("[O]", results);
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (gpus, index, item) {
        json_t *run = json_copy(results);
        json_t *environment = json_object();
        json_object_update(environment, json_object_get(results, "environment"));
        for (size_t i = 0; i < COUNT_OF(keys_of_a_gpu); i++)
            json_object_set(environment, keys_of_a_gpu[i], json_object_get(item, keys_of_a_gpu[i]));
        json_object_del(run, "gpus");
        json_object_set_new(run, "environment", environment);
        json_object_set(run, "floors_us", json_object_get(item, "floors_us"));
        json_object_set_new(run, "cases", json_array());
        json_array_append_new(runs, run);
    }
    json_array_foreach (json_object_get(results, "cases"), index, item)
        if (json_array_size(gpus))
            json_array_append(
                json_object_get(json_array_get(runs, (size_t)member_integer(item, "on_gpu")),
                                "cases"),
                item);
    return runs;
}

bool results_have_times(const json_t *parts)
{
    for (size_t part = 0; part < json_array_size(parts); part++) {
        const json_t *cases = json_object_get(json_array_get(parts, part), "cases");
        for (size_t i = 0; i < json_array_size(cases); i++)
            if (json_object_get(json_array_get(cases, i), "us_per_datum"))
                return true;
    }
    return false;
}

// Verdicts alone may come from any GPUs of one model.
static char *identity_of(const json_t *part, bool timed)
{
    const json_t *environment = json_object_get(part, "environment");
    const json_t *first_case = json_array_get(json_object_get(part, "cases"), 0);
    const bool is_one_of_a_list = json_object_get(first_case, "device");
    return text_format("%s\n%s\n%s\n%s", member_text_or(environment, "gpu", ""),
                       member_text_or(environment, "driver", ""),
                       is_one_of_a_list ? member_text_or(environment, "label", "") : "",
                       timed ? member_text_or(json_object_get(environment, "device"), "id", "")
                             : "");
}

static json_t *gpu_of(const json_t *part, size_t place)
{
    json_t *gpu = json_pack("{s:{}}", "floors_us");
    json_object_set_new(gpu, "label", json_sprintf("GPU %zu", place + 1));
    for (size_t i = 0; i < COUNT_OF(keys_of_a_gpu); i++)
        json_object_set(gpu, keys_of_a_gpu[i],
                        json_object_get(json_object_get(part, "environment"), keys_of_a_gpu[i]));
    return gpu;
}

static int by_number(const void *first, const void *second)
{
    const json_t *one = *(json_t *const *)first;
    const json_t *other = *(json_t *const *)second;
    const char *key =
        member_integer(one, "number") != member_integer(other, "number") ? "number" : "on_gpu";
    return (member_integer(one, key) > member_integer(other, key)) -
           (member_integer(one, key) < member_integer(other, key));
}

static json_t *in_order(const json_t *cases, bool from_several_gpus)
{
    const size_t count = json_array_size(cases);
    AUTO_FREE json_t **sorted = allocate(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = json_array_get(cases, i);
    qsort(sorted, count, sizeof(json_t *), by_number);
    json_t *ordered = json_array();
    for (size_t i = 0; i < count; i++) {
        if (!from_several_gpus)
            json_object_del(sorted[i], "on_gpu");
        json_array_append(ordered, sorted[i]);
    }
    return ordered;
}

json_t *results_joined(json_t *parts)
{
    json_t *whole = json_deep_copy(json_array_get(parts, 0));
    json_auto_t *places = json_object();
    json_auto_t *gpus = json_array();
    json_auto_t *cases = json_array();
    const bool timed = results_have_times(parts);
    size_t index = 0;
    json_t *part = NULL;
    json_array_foreach (parts, index, part) {
        if (!results_are_complete(part))
            json_object_set_new(whole, "complete", json_false());
        json_object_update_recursive(json_object_get(whole, "scenarios"),
                                     json_object_get(part, "scenarios"));
        const json_t *own = json_object_get(part, "cases");
        if (json_array_size(own) == 0)
            continue;
        AUTO_FREE char *identity = identity_of(part, timed);
        if (!json_object_get(places, identity)) {
            json_object_set_new(places, identity, json_integer((json_int_t)json_array_size(gpus)));
            json_array_append_new(gpus, gpu_of(part, json_array_size(gpus)));
        }
        const json_t *gpu = json_array_get(gpus, (size_t)member_integer(places, identity));
        json_object_update_missing(json_object_get(gpu, "floors_us"),
                                   json_object_get(part, "floors_us"));
        for (size_t i = 0; i < json_array_size(own); i++) {
            json_t *result = json_copy(json_array_get(own, i));
            json_object_set(result, "on_gpu", json_object_get(places, identity));
            json_array_append_new(cases, result);
        }
    }
    const bool several = json_array_size(gpus) > 1;
    json_t *environment = json_object_get(whole, "environment");
    for (size_t i = 0; i < COUNT_OF(keys_of_a_gpu); i++)
        json_object_set(environment, keys_of_a_gpu[i],
                        json_object_get(json_array_get(gpus, 0), keys_of_a_gpu[i]));
    json_object_del(environment, "label");
    json_object_set(whole, "floors_us", json_object_get(json_array_get(gpus, 0), "floors_us"));
    json_object_set_new(whole, "cases", in_order(cases, several));
    if (several)
        json_object_set(whole, "gpus", gpus);
    return whole;
}

char *gpu_title(const json_t *results)
{
    const json_t *environment = json_object_get(results, "environment");
    char *title = text_format("%s", member_text_or(environment, "gpu", "unknown GPU"));
    if (member_text(environment, "label"))
        text_append(&title, " ", "(%s)", member_text(environment, "label"));
    return title;
}
