package agent

// StatusLineWindow is the window by the client's known rule, for a status line
// whose own figures do not tell it yet.
func StatusLineWindow(status StatusLine, env Env) Window {
	return claude{}.Window(status.Usage, status.Dir, env)
}
