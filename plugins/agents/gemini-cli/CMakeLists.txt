slop_add_plugin(gemini-cli)
