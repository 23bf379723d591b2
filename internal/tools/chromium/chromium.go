// Package chromium drives a headless Chromium over its debugging pipe, for the tests and the benchmark.
package chromium

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"time"

	"github.com/tidwall/gjson"
)

// replyTimeout is there to name a hang, not to time anything.
const replyTimeout = 2 * time.Minute

// Browser is one tab of a browser of its own.
type Browser struct {
	// Faults lists what the page threw or was refused, and Requests every address that it asked for.
	Faults, Requests []string

	process  *exec.Cmd
	commands *os.File
	pipe     *os.File
	replies  *bufio.Reader
	tab      string
	sent     int
	loaded   bool
}

// Start runs the chromium on PATH, with home for all its files. The error matches exec.ErrNotFound if there is none.
func Start(home string) (*Browser, error) {
	args := []string{"--headless", "--disable-gpu", "--disable-background-networking", "--remote-debugging-pipe", "--user-data-dir=" + home}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root with one
	}
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirCommands.Close()
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirReplies.Close()
	b := &Browser{process: exec.Command("chromium", args...), commands: commands, pipe: replies, replies: bufio.NewReader(replies)}
	b.process.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	b.process.ExtraFiles = []*os.File{theirCommands, theirReplies}
	if err := b.process.Start(); err != nil {
		return nil, err
	}
	if err := b.attach(); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Browser) attach() error {
	target, err := b.call("Target.createTarget", `{"url":"about:blank"}`)
	if err != nil {
		return err
	}
	tab, err := b.call("Target.attachToTarget", `{"flatten":true,"targetId":`+target.Get("targetId").Raw+`}`)
	b.tab = tab.Get("sessionId").Str
	for _, domain := range [...]string{"Page", "Runtime", "Log", "Network"} {
		if err == nil {
			_, err = b.call(domain+".enable", "{}")
		}
	}
	return err
}

// Close ends the browser.
func (b *Browser) Close() {
	b.tab = ""
	if _, err := b.call("Browser.close", "{}"); err != nil {
		_ = b.process.Process.Kill()
	}
	_ = errors.Join(b.process.Wait(), b.commands.Close(), b.pipe.Close())
}

// Resize sets the window's size, and whether the system prefers a dark page.
func (b *Browser) Resize(width, height int, dark bool) error {
	scheme := "light"
	if dark {
		scheme = "dark"
	}
	_, sizing := b.call("Emulation.setDeviceMetricsOverride", fmt.Sprintf(`{"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":false}`, width, height))
	_, colouring := b.call("Emulation.setEmulatedMedia", `{"features":[{"name":"prefers-color-scheme","value":"`+scheme+`"}]}`)
	return errors.Join(sizing, colouring)
}

// Open loads a file afresh, and returns the time until its first frame was drawn.
func (b *Browser) Open(file string) (time.Duration, error) {
	address := url.URL{Scheme: "file", Path: file}
	began := time.Now()
	b.loaded = false
	_, err := b.call("Page.navigate", `{"url":`+quote(address.String())+`}`)
	for err == nil && !b.loaded {
		_, err = b.receive()
	}
	if err == nil {
		_, err = b.Eval("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
	}
	return time.Since(began), err
}

// Eval returns the value of a JavaScript expression.
func (b *Browser) Eval(expression string) (gjson.Result, error) {
	reply, err := b.call("Runtime.evaluate", `{"awaitPromise":true,"returnByValue":true,"expression":`+quote(expression)+`}`)
	if thrown := reply.Get("exceptionDetails.exception.description"); thrown.Exists() {
		err = fmt.Errorf("%s threw %s", expression, thrown.Str)
	}
	return reply.Get("result.value"), err
}

// Click presses the mouse on the middle of the first element that a selector finds.
func (b *Browser) Click(selector string) error {
	point, err := b.Eval(`(async () => {
		const element = document.querySelector(` + quote(selector) + `);
		element.scrollIntoView({block: 'center'});
		await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})()`)
	for _, kind := range [...]string{"mousePressed", "mouseReleased"} {
		if err == nil {
			_, err = b.call("Input.dispatchMouseEvent", fmt.Sprintf(`{"type":%q,"button":"left","clickCount":1,"x":%s,"y":%s}`, kind, point.Get("0").Raw, point.Get("1").Raw))
		}
	}
	return err
}

// Type presses a key for each character.
func (b *Browser) Type(keys string) error {
	for _, key := range keys {
		for _, kind := range [...]string{"keyDown", "keyUp"} {
			if _, err := b.call("Input.dispatchKeyEvent", fmt.Sprintf(`{"type":%q,"key":%s}`, kind, quote(string(key)))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Browser) call(method, parameters string) (gjson.Result, error) {
	b.sent++
	if _, err := fmt.Fprintf(b.commands, `{"id":%d,"sessionId":%q,"method":%q,"params":%s}`+"\x00", b.sent, b.tab, method, parameters); err != nil {
		return gjson.Result{}, err
	}
	for {
		message, err := b.receive()
		switch {
		case err != nil:
			return message, fmt.Errorf("chromium did not answer %s: %w", method, err)
		case int(message.Get("id").Int()) != b.sent:
		case message.Get("error").Exists():
			return message, fmt.Errorf("chromium refused %s: %s", method, message.Get("error"))
		default:
			return message.Get("result"), nil
		}
	}
}

func (b *Browser) receive() (gjson.Result, error) {
	if err := b.pipe.SetReadDeadline(time.Now().Add(replyTimeout)); err != nil {
		return gjson.Result{}, err
	}
	raw, err := b.replies.ReadString(0)
	message := gjson.Parse(raw)
	switch message.Get("method").Str {
	case "Page.loadEventFired":
		b.loaded = true
	case "Runtime.exceptionThrown", "Log.entryAdded":
		b.Faults = append(b.Faults, message.Get("params").Raw)
	case "Network.requestWillBeSent":
		b.Requests = append(b.Requests, message.Get("params.request.url").Str)
	}
	return message, err
}

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}
