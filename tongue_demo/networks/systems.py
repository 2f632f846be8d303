"""The names that `tongue-demo train` takes. Apart from the code that trains them, so that `--help` is quick."""

SEGMENTER_SYSTEMS = {
    "light-unet": "our MobileNetV3 UNet",
    "vgg16-unet": "the first paper's UNet",
    "unet": "the second paper's plain U-Net",
    "resunet": "its ResU-Net",
    "double-unet": "its Double U-Net",
}
CLASSIFIER_SYSTEMS = {
    "resnet34": "our shared trunk, from ImageNet",
    "separate-resnet34": "the first paper's: one network per feature, on the masked tongue",
    "fine-tune": "the starting weights' classifier, trained on",
}
TEACHERS = ("dinov2-small", "dinov2-base")
