// The solver as most people write it, as a yardstick: a graph of one lap, and the host tests for
// convergence after each. The word lies in mapped memory, so that takes no copy.
//
//     gpusync run pipeline/relaunch --workload solver.cu
#include "pipeline/solver.cuh"

using solved = solver::full;

template <class Stage>
static __global__ void run_stage(Stage stage, const float *input, float *parts)
{
    __shared__ float by_warp[Stage::threads / 32];
    stage.run(input, &parts[blockIdx.x], {blockIdx.x, Stage::threads, by_warp});
}

template <class Stage>
static void launch(const solver::vectors &v, const float *input, float *parts, cudaStream_t stream)
{
    run_stage<<<solved::blocks, Stage::threads, 0, stream>>>(Stage{{v}}, input, parts);
}

struct solve {
    solver::vectors v;
    cudaGraphExec_t lap;

    cudaError_t enqueue(const float *wanted, float *found, cudaStream_t stream) const
    {
        launch<solver::begin>(v, wanted, v.squares, stream);
        uint32_t laps = 0;
        do {
            cudaGraphLaunch(lap, stream);
            if (const cudaError_t status = cudaStreamSynchronize(stream))
                return status;
        } while (!*v.has_converged && ++laps < solver::most_laps);
        return cudaMemcpyAsync(found, v.solution, sizeof(float[solved::cells]),
                               cudaMemcpyDeviceToDevice, stream);
    }
};

struct workload {
    using input = float;
    using output = float;
    using stages = gpusync::stages<solve>;

    static solve setup(gpusync::setup_memory &memory)
    {
        solve made = {solved::setup(memory)};
        made.v.has_converged = memory.on_host<uint32_t>(1);
        float *curvatures = memory.on_device<float>(solved::blocks);
        cudaStream_t stream = cudaStreamPerThread;
        cudaGraph_t graph = nullptr;
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
        launch<solver::turn>(made.v, made.v.squares, made.v.last_squares, stream);
        launch<solver::multiply>(made.v, nullptr, curvatures, stream);
        launch<solver::descend>(made.v, curvatures, made.v.squares, stream);
        gpusync::require_cuda(cudaStreamEndCapture(stream, &graph), "capturing a lap");
        gpusync::require_cuda(cudaGraphInstantiateWithFlags(&made.lap, graph, 0),
                              "instantiating it");
        cudaGraphDestroy(graph);
        memory.at_end([=] { cudaGraphExecDestroy(made.lap); });
        return made;
    }

    static void describe(const solve &made, stages &chain)
    {
        chain.input_bytes = sizeof(float[solved::cells]);
        chain.add(made, {.output_bytes = chain.input_bytes, .reads_once = true});
    }

    static void reference(const solve &made, const float *wanted, float *result)
    {
        solved::reference(made.v, wanted, result);
    }

    static bool agrees(float found, float expected) { return solved::agrees(found, expected); }
};
