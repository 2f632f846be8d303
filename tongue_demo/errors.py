"""The errors that a caller can act on."""


class TongueDemoError(Exception):
    """Base of every error whose message is meant for the user."""


class PhotoError(TongueDemoError):
    """This photo cannot be read. `code` and `details` select its message in any language."""

    def __init__(self, code: str, details: dict[str, object] | None = None) -> None:
        super().__init__(code, details)
        self.code = code
        self.details = details or {}

    def message(self, language: str = "en") -> str:
        from tongue_demo.texts import text

        return text(language, f"errors.{self.code}", **self.details)

    def __str__(self) -> str:
        return self.message()


class UnreadablePhoto(PhotoError):
    """The input is no photo, is damaged, or is past a limit."""


class NoTongueFound(PhotoError):
    """The photo is sound, but shows no tongue that can be read."""


class WeightsError(TongueDemoError):
    """The weights are missing, damaged or of another format version."""


class DataError(TongueDemoError, ValueError):
    """A folder, a label sheet or a mask cannot be used as it is."""


class DeviceError(TongueDemoError, RuntimeError):
    """The chosen device is not there."""
