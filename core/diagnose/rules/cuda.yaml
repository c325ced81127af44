# nvcc and the CUDA toolkit.
rules:
  - id: cuda-architecture-unsupported
    title: This CUDA toolkit does not know the GPU architecture {arch}
    match: 'Unsupported gpu architecture ''(?<arch>[^'']*)''|Value ''(?<arch>\w+)'' is not defined for option ''gpu-|Unknown CUDA arch \((?<arch>[^)]*)\)|Unknown CUDA Architecture Name (?<arch>\S+)|[Uu]nsupported CUDA gpu architecture: (?<arch>\S+)'
    advice: |-
      For a newer GPU, install a newer CUDA toolkit and make sure that its nvcc is the one found (CUDA_HOME, PATH). Otherwise name only architectures that this one supports (`nvcc --list-gpu-arch`) in TORCH_CUDA_ARCH_LIST or CMAKE_CUDA_ARCHITECTURES, and do a clean build. CUDA 12 no longer supports 3.x, and CUDA 13 needs 7.5 or newer.
    matches: "nvcc fatal   : Unsupported gpu architecture 'compute_89'"
    misses: '-- Autodetected CUDA architecture(s): 7.5'

  - id: cuda-host-compiler-unsupported
    title: This CUDA toolkit does not support the host compiler's version
    rank: decisive
    match:
      - unsupported GNU version|unsupported Microsoft Visual Studio version|unsupported clang version|than the (?:maximum|minimum) required version by CUDA|Host compiler targets unsupported OS
      - 'error[: ].*parameter packs not expanded with|error[: ].*identifier "_Float(?:32|64|128)x?" is undefined'
    advice: |-
      Install a host compiler that this CUDA supports and select it (CC, CXX and CUDAHOSTCXX, or -DCMAKE_CUDA_HOST_COMPILER; on Windows vcvarsall.bat x64 -vcvars_ver=VERSION), or update the CUDA toolkit. Then do a clean build. nvcc's -allow-unsupported-compiler skips the check, at your own risk.
    matches: 'host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later than 11 are not supported!'
    misses: '-- GNU version 11'

  - id: cuda-version-mismatch
    title: The CUDA version differs from the one that PyTorch was built with
    match: The detected CUDA version \(.*\) mismatches|version of Cuda that does not match|FindCUDA says CUDA version is|Found two conflicting CUDA
    advice: |-
      The two versions must match. Install the toolkit that torch.version.cuda names and set CUDA_HOME and PATH to it, or install the PyTorch build for the toolkit that you have. With pip, pass --no-build-isolation so that the build uses this PyTorch.
    matches: 'RuntimeError: The detected CUDA version (12.4) mismatches the version that was used to compile'
    misses: '-- CUDA version is 12.4'

  - id: cuda-toolkit-missing
    title: The CUDA toolkit was not found
    match:
      - CUDA_HOME environment variable is not set|No CMAKE_CUDA_COMPILER could be found|Failed to find nvcc|Could not find .?nvcc|Specify CUDA_TOOLKIT_ROOT_DIR|Could NOT find CUDA(?:Toolkit)? |CUDA_TOOLKIT_ROOT_DIR not found|cannot find the CUDA libraries|CUDA Toolkit not found
      - 'error[: ].*\bcuda(?:_runtime|_runtime_api|_fp16)?\.h.{0,4}(?:No such file|file not found)'
      - '(?:cannot find|unable to find library) -lcu(?:dart|blas|devrt|fft|rand|sparse)'
    advice: |-
      Install the full CUDA toolkit (the driver and pip's runtime have no compiler; in Docker use a "devel" image), set CUDA_HOME and CUDACXX to it, put its bin folder on PATH, and configure in a clean build folder. Or build without CUDA (USE_CUDA=0).
      unix:   export CUDA_HOME=/usr/local/cuda PATH=/usr/local/cuda/bin:$PATH
    matches: 'OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root.'
    misses: '-- Could NOT find CUDA (missing: CUDA_CUDART_LIBRARY)'

  - id: cuda-driver-library-missing
    title: The linker did not find the NVIDIA driver's library
    match: cannot find -lcuda\b|unable to find library -lcuda\b|libcuda\.so cannot found|cannot find -lnvidia-ml
    advice: |-
      The library is part of the driver, which a build machine or container may not have. Link against the toolkit's stub:
        export LIBRARY_PATH=/usr/local/cuda/lib64/stubs:$LIBRARY_PATH
    matches: '/usr/bin/ld: cannot find -lcuda'
    misses: '/usr/bin/ld: cannot find -lcudart'

  - id: cuda-toolset-missing
    title: CUDA is not integrated with Visual Studio
    match: No CUDA toolset found|The CUDA Toolkit .*directory '' does not exist
    advice: |-
      Install the CUDA toolkit again with "Visual Studio Integration", or copy the files of its extras\visual_studio_integration\MSBuildExtensions to Visual Studio's BuildCustomizations folder; check CUDA_PATH. You need none of this if you use -G Ninja from the x64 Native Tools Command Prompt.
    matches: 'CMake Error at a.cmake:614 (message): No CUDA toolset found.'
    misses: '-- CUDA toolset found'

  - id: cuda-architectures-unset
    title: No GPU architecture is set
    match: CUDA_ARCHITECTURES must be non-empty|CUDA_ARCHITECTURES is empty for target|Failed to detect a default CUDA architecture|CUDA_ARCHITECTURES is set to "native", but no
    advice: |-
      Set the architectures, as in -DCMAKE_CUDA_ARCHITECTURES=86 or TORCH_CUDA_ARCH_LIST=8.6, and give nvcc's full path in CMAKE_CUDA_COMPILER. Configure in a clean build folder.
    matches: 'CMake Error at a.cmake:603 (message): Failed to detect a default CUDA architecture.'
    misses: '-- CUDA_ARCHITECTURES: 86'

  - id: cuda-architecture-too-old
    title: The code needs a newer GPU architecture
    match: 'requires \.target sm_\d+ or higher|error[: ].*no instance of overloaded function "atomicAdd"|error[: ].*identifier "__(?:hfma2|hadd2?|hmul2?|dp4a)" is undefined'
    advice: |-
      Remove the older architectures from TORCH_CUDA_ARCH_LIST or CMAKE_CUDA_ARCHITECTURES, and do a clean build.
    matches: "ptxas a.ptx, line 9; error   : Feature '.bf16' requires .target sm_80 or higher"
    misses: 'ptxas info : compiling for sm_80'

  - id: cuda-front-end-crashed
    title: A part of nvcc crashed
    facts: memory
    match: 'error[: ].*''(?:cudafe\+\+|cicc|ptxas)'' died (?:with status|due to signal 11)'
    advice: |-
      On Windows this usually means that the x86 cl.exe is used: build from the x64 Native Tools Command Prompt, in a clean folder. Otherwise use fewer jobs, or another version of CUDA or of the host compiler.
    matches: "nvcc error   : 'cudafe++' died with status 0xC0000005 (ACCESS_VIOLATION)"
    misses: "nvcc warning : 'cicc' is old"

  - id: cuda-no-gpu
    title: The build found no GPU
    match: Found no NVIDIA driver on your system|No CUDA GPUs are available|Torch not compiled with CUDA enabled
    advice: |-
      Set the architectures so that no GPU is needed (TORCH_CUDA_ARCH_LIST="8.0;8.6", FORCE_CUDA=1), and check that the installed PyTorch is a CUDA build.
    matches: 'RuntimeError: Found no NVIDIA driver on your system.'
    misses: Found NVIDIA driver 550

  - id: cuda-architecture-list-empty
    title: PyTorch found no GPU architecture to build for
    rank: suspect
    inferred: true
    match: '^IndexError: list index out of range'
    advice: |-
      If the traceback ends in _get_cuda_arch_flags, no GPU is visible, as in a Docker build: set the architectures in TORCH_CUDA_ARCH_LIST, such as "8.0;8.6". Otherwise the script expected output that a tool did not print: run that tool by hand.
    matches: 'IndexError: list index out of range'
    misses: 'IndexError: tuple index out of range'

  - id: cuda-kernel-too-large
    title: A kernel exceeds a GPU limit
    replaces: unknown
    match: 'uses too much (?:shared|local|parameter|constant)|too much global constant|max regcount|Formal parameter space overflowed'
    advice: |-
      Use smaller blocks, tiles or arrays in the kernel (a static shared array is limited to 48 KiB; a larger one must be dynamic). Or use single precision, or build only for newer GPU architectures.
    matches: 'ptxas error   : Entry function ''f'' uses too much shared data (0x10000 bytes, 0xc000 max)'
    misses: 'ptxas error   : odd'

  - id: cuda-tools-mixed
    title: Parts of different CUDA toolkits are mixed
    replaces: [unknown, requirement-asserted]
    match: 'Unsupported \.version|newer than toolkit|CUDA compiler and CUDA toolkit headers are incompatible|version of CUB in your include path'
    advice: |-
      nvcc, ptxas and the headers must come from one toolkit. Put its bin folder first on PATH, set CUDA_HOME to it, remove the other toolkit (often conda's), and do a clean build.
    matches: 'ptxas a.ptx, line 9; fatal   : Unsupported .version 8.4; current version is ''8.2'''
    misses: 'ptxas error   : odd'

  - id: nvcc-given-host-option
    title: nvcc read an option as a second input file
    replaces: unknown
    match: 'A single input file is required'
    advice: |-
      Pass the host compiler's options (such as /utf-8, /MP or /EHsc) through -Xcompiler, or set them only for C and C++ with $<COMPILE_LANGUAGE:CXX>. Quote paths with spaces.
    matches: 'nvcc fatal   : A single input file is required for a non-link phase when an outputfile is specified'
    misses: 'nvcc fatal   : odd'

  - id: rocm-not-usable
    title: ROCm or one of its GPU targets was not found
    replaces: [unknown, header-missing]
    match: 'cannot find (?:ROCm device library|HIP runtime)|invalid target ID|unsupported HIP gpu|ROCM_(?:PATH|HOME)|hip/hip_\w+\.h'
    advice: |-
      Install the HIP SDK with its device libraries, set ROCM_PATH to it, and list only GPUs that this release supports (GPU_TARGETS, PYTORCH_ROCM_ARCH). Then configure in a clean build folder.
    matches: 'clang: error: cannot find ROCm device library; provide its path via ''--rocm-path'''
    misses: 'clang: error: odd'
