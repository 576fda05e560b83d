package main

import "runtime/debug"

// stampedVersion is set by the Makefile.
var stampedVersion string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && stampedVersion == "" {
		return info.Main.Version
	}
	return stampedVersion
}
