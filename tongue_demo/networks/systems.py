"""The names that `tongue-demo train` takes. Apart from the code that trains them, so that `--help` is quick."""

SEGMENTER_ARCHITECTURES = {
    "light-unet": "our MobileNetV3 UNet",
    "vgg16-unet": "Li et al.'s UNet",
    "unet": "Bhatnagar et al.'s plain U-Net",
    "resunet": "their ResU-Net",
    "double-unet": "their Double U-Net",
}
SEGMENTER_SYSTEMS = SEGMENTER_ARCHITECTURES | {"adapt-segmenter": "the starting weights' light-unet, trained on"}
CLASSIFIER_SYSTEMS = {
    "resnet34": "our shared trunk, from ImageNet",
    "separate-resnet34": "Li et al.'s: one network per feature, on the masked tongue",
    "fine-tune": "the starting weights' classifier, trained on",
    "adapt-classifier": "the same on the public photos, with grades, views and faults",
}
MARKER = "marker"
MARKER_SYSTEMS = {MARKER: "the small UNet that outlines the signs"}
TEACHERS = ("dinov2-small", "dinov2-base")
