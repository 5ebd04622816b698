"""Collarette runs in parallel by process, so each process keeps to one thread."""

import cv2
import threadpoolctl


def use_one_thread() -> None:
    """Hold OpenCV, and the BLAS libraries loaded so far, to one thread."""
    cv2.setNumThreads(0)
    threadpoolctl.threadpool_limits(1)
