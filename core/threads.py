"""Collarette runs in parallel by process, so each process keeps to one thread."""

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""Environment variables that numerical libraries read as they load."""


def use_one_thread() -> None:
    """Hold OpenCV, and the BLAS libraries loaded so far, to one thread."""
    import cv2  # not at the top, as ONE_THREAD must be set before numpy loads
    import threadpoolctl

    cv2.setNumThreads(0)
    threadpoolctl.threadpool_limits(1)
