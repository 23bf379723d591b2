// Package ctx holds the three session-hygiene rules.
package ctx
