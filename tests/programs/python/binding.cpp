#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

void launch(int kernel, float *out, const float *in, unsigned cells, bool is_mended,
            cudaStream_t stream);

TORCH_LIBRARY(planted, library)
{
    library.def("launch", [](int64_t kernel, at::Tensor out, at::Tensor in, bool is_mended) {
        launch(kernel, out.data_ptr<float>(), in.data_ptr<float>(), in.numel(), is_mended,
               c10::cuda::getCurrentCUDAStream());
    });
}
