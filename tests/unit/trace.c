#include "plan/trace.h"
#include "testing.h"

TEST(a_trace_as_people_save_it_reads_like_a_clean_one)
{
    static const char *const forms[] = {
        "0 512\n12.5 16\n2000 4096\n",
        "\357\273\2770,512\r\n12.5,16\r\n2000,4096",
        "0\t512\r12.5\t\t16\r2000\t4096\r",
        "Camera 2, left\n\ntime (\xc2\xb5s);size\n0;512;;\n;;\n12,5;16\n2000,0;4096\n",
        "# recorded\n  0   512  # first\n\n// note\n12.5 , 16\n2e3, 4096.0,\n",
        "\"time_us\",\"bytes\"\n\"0\",\"512\"\n\"12,5\",\"16\"\n\"2000\",\"4096\"\n",
        "1798200000000000 512\n1798200000000012.5 16\n1798200000002000 4096\n",
        "bytes,time_us\n512,0\n16,12.5\n4096,2000\n",
        ",arrival,note,size\n0,0,first,512\n1,12.5,,16\n2,2000,last,4096\n",
        "time (us) size (bytes)\n0 512\n12.5 16\n2000 4096\n",
        "timeMs,size_kib\n0,0.5\n0.0125,0.015625\n2,4\n",
        "millis;Size (bits)\n0;4096\n0,0125;128\n2,000;32768\n",
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): two of them take two lines
        "timestamp_ns,packet_id,len\n1798200000000000000,1,512\n1798200000000012500,2,"
        "16\n1798200000002000000,3,4096\n",
        "Time (s)\tLength\n1798200000.5\t512\n1798200000.5000125\t16\n1798200000.502\t4096\n",
        "\"No.\",\"Time\",\"Info\",\"Length\"\n1,0,\"GET http://a "
        "#1\",512\n2,0.0000125,,16\n3,0.002,,4096\n",
        "# time_ms bytes\n0.0e+00 512\n1.25e-02 16\n2.0e+00 4096\n",
        "Packet #,exposure_time_ms,TIMEUS,bytes\n1,5,0,512\n2,5,12.5,16\n3,5,2000,4096\n",
        "sep=;\ntime;size\nms;KiB\n0;0.5\n0.0125;0.015625\n2;4\n",
        "time_ms,bytes\nms,-\n0,512\n0.0125,16\n2,4096\n",
        "size_kib,time\n,[ms]\n0.5,0\n0.015625,0.0125\n4,2\n",
        "time\tsize\nms\n0\t512\n0.0125\t16\n2\t4096\n",
        "Arrival times\nms,bytes\n0,512\n0.0125,16\n2,4096\n",
        "bytes,time\nFrom the left camera\n512,0\n16,12.5\n4096,2000\n",
        "arrival time in ms size in bytes\n0 512\n0.0125 16\n2 4096\n",
        "A capture from the left camera\n# 10 seconds of it\n0,512\n12.5,16\n2000,4096\n",
        "-1000 512\n-987.5 16\n+1000 4096\n",
    };
    static const struct arrival expected[] = {{0, 512}, {12500, 16}, {2000000, 4096}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct trace trace = {0};
        put_file("trace", forms[i]);
        assert_true(trace_read("trace", 4096, NULL, &trace));
        assert_int_equal(trace.count, COUNT_OF(expected));
        assert_memory_equal(trace.arrivals, expected, sizeof expected);
    }
}

TEST(a_bad_trace_is_refused_with_its_line_and_cause)
{
    static const char *const faults[][2] = {
        {"0\r\n\r\n5\r\n4\r\n", "trace, line 4: '4' is earlier"},
        {"0\nsoon\n", "line 2: 'soon' is not a plain number"},
        {"1O\n20\n", "line 1: '1O' is not a plain number"},
        {"0\nnan\n", "line 2: 'nan'"},
        {"0\n0x10\n", "line 2: '0x10'"},
        {"0,16\n,16\n", "line 2: '' is not a plain number"},
        {"0 16 3\n", "line 1: '3' is one column too many"},
        {"0 -16\n", "line 1: '-16' is not a size"},
        {"0 16777217\n", "from 1 to 16777216 bytes"},
        {"0\n1,050\n", "line 2: '050' is not a size"},
        {"0;16\n1,250;16\n", "could be thousands or a fraction"},
        {"packet_id,bytes\n1,16\n2,16\n", "line 1: 'packet_id,bytes' names no time"},
        {"frame\n1\n2\n", "names no time"},
        {"delta_ms\n1\n2\n", "names no time"},
        {"tv_sec,tv_usec\n1,5\n1,9\n", "names two times"},
        {"time (ticks)\n1\n2\n", "unit that cannot be converted"},
        {"time_us,size_words\n1,4\n", "unit that cannot be converted"},
        {"time_ms,bytes\ns,-\n1,4\n", "line 2: 's,-' has other units than the line above"},
        {"Arrival times\nms bytes\n1 4\n", "other units than the line above"},
        {"# all times in ms\n1,4\n", "speaks of a unit"},
        {"time\n0\n0.033\n0.066\n", "unlikely to be microseconds"},
        {"time_ms\n0,5\n12,5\n", "too many for the heading"},
        {"time_us\n1.7982E+15\n1.7982E+15\n", "lost its last digits"},
        {"0;1.000\n", "could be thousands"},
        {"0,5;16\n1.000;16\n", "another decimal mark"},
        {"time\nNaN\n5\n", "line 2: 'NaN'"},
        {"time,size\nabout 0,16\n", "line 2: 'about 0'"},
        {"0\n#DIV/0!\n", "line 2: '#DIV/0!'"},
        {"0\n1e15\n", "limit of 30 days"},
        {"time\n# none\n", "has no arrivals"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        put_file("trace", faults[i][0]);
        expect_refusal("gpusync run stream --backend sim --trace trace", faults[i][1]);
    }
    expect_refusal("gpusync run stream --backend sim --trace /dev/zero", "limit of 64 MiB");
    assert_string_equal(expect(0, "ls").out, "trace\n");
}

TEST(the_option_gives_a_unit_that_the_file_does_not)
{
    struct trace trace = {0};
    put_file("trace", "time\n0\n0.033\n");
    assert_true(trace_read("trace", 4096, "s", &trace));
    assert_int_equal(trace.arrivals[1].ns, 33000000);
    put_file("trace", "Time (ms)\n0\n33\n");
    expect_refusal("gpusync run stream --backend sim --trace trace --trace-unit s", "another unit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_trace_as_people_save_it_reads_like_a_clean_one),
        IN_SANDBOX(a_bad_trace_is_refused_with_its_line_and_cause),
        IN_SANDBOX(the_option_gives_a_unit_that_the_file_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
