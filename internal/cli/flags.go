package cli

import (
	"cmp"
	"os"
	"strings"
	"time"
)

// This file reads the flags that several commands have.

// parseDay returns the zero time for a flag that is not given.
func parseDay(flag, typed string) (time.Time, error) {
	if typed == "" {
		return time.Time{}, nil
	}
	day, err := time.Parse(time.DateOnly, typed)
	if err != nil {
		return day, usage("%s: '%s' is not a real date in the form YYYY-MM-DD", flag, typed)
	}
	// The very first day would pass for no day at all.
	return day.Add(time.Second), nil
}

// chosenPolicy returns the policy that the flags or the environment name, or "".
func chosenPolicy(typed string, noPolicy bool) string {
	if noPolicy {
		return ""
	}
	return cmp.Or(typed, os.Getenv(policyVariable))
}

func namedOverlays(typed []string) (overlays []string) {
	for _, overlay := range typed {
		if overlay = strings.TrimSpace(overlay); overlay != "" {
			overlays = append(overlays, overlay)
		}
	}
	return overlays
}
