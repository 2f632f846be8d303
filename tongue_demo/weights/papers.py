"""The two papers that the project builds on."""

CITATIONS = (
    "Jiawei Li, Zhidong Zhang, Xiaolong Zhu, Yunlong Zhao, Yuhang Ma, Junbin Zang, Bo Li, Xiyuan Cao and Chenyang Xue."
    " “Automatic Classification Framework of Tongue Feature Based on Convolutional Neural Networks.”"
    " Micromachines 13(4), 501, 2022. doi:10.3390/mi13040501.",
    "Vibha Bhatnagar, Prashant P. Bansod and Gauri Gupta. “Tongue Segmentation for Disease Diagnosis a Precise and"
    " Fast method using Double U-Net Architecture.” 2022.",
)

# Accuracy and F1 in Li et al., on their own 482 photos labelled by practitioners.
PAPER = {
    "tongue_color": (62.4, 55.2),
    "texture": (91.6, 83.6),
    "shape": (86.3, 74.4),
    "spots": (83.3, 76.5),
    "fissures": (87.5, 82.9),
    "tooth_marks": (86.7, 84.0),
    "coating_color": (87.5, 86.5),
    "coating_thickness": (89.5, 89.2),
    "coating_moisture": (87.4, 67.0),
    "coating_texture": (86.3, 87.2),
    "peeling": (98.9, 94.2),
}
PAPER_MEAN = (86.1, 80.1)
