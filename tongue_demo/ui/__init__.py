"""The Gradio page. It arranges what `analyze` returns, and analyses nothing itself."""
