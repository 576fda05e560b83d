package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"omk-ci/evidence/record"
)

// settingNames are the variables that carry over. They are matched in upper case, as npm's and the proxies' come in both.
const settingNames = `CI LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC LC_TIME TZ TERM USER LOGNAME SHELL
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
	GOFLAGS GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE GOTOOLCHAIN GOEXPERIMENT GOAMD64 GOARM64
	CGO_ENABLED CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS CGO_LDFLAGS CC CXX
	NPM_CONFIG_REGISTRY NPM_CONFIG_OFFLINE NPM_CONFIG_PREFER_OFFLINE YARN_REGISTRY YARN_NPM_REGISTRY_SERVER
	COREPACK_NPM_REGISTRY COREPACK_INTEGRITY_KEYS COREPACK_ENABLE_AUTO_PIN COREPACK_ENABLE_DOWNLOAD_PROMPT
	PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_TRUSTED_HOST PIP_NO_INDEX PIP_DEFAULT_TIMEOUT PIP_DISABLE_PIP_VERSION_CHECK
	UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_NATIVE_TLS PYENV_VERSION PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED
	RUSTUP_TOOLCHAIN RUSTUP_DIST_SERVER RUSTUP_AUTO_INSTALL CARGO_NET_OFFLINE CARGO_HTTP_PROXY RBENV_VERSION`

// pathNames are the variables that carry over and name files or folders, which become readable.
const pathNames = `SSL_CERT_FILE SSL_CERT_DIR NIX_SSL_CERT_FILE CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS
	GIT_SSL_CAINFO PIP_CERT NPM_CONFIG_CAFILE CARGO_HTTP_CAINFO PIP_FIND_LINKS
	GOROOT JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME VIRTUAL_ENV CONDA_PREFIX NVM_DIR GEM_HOME GEM_PATH DOTNET_ROOT
	LD_LIBRARY_PATH PKG_CONFIG_PATH`

func isListed(names, name string) bool {
	for listed := range strings.FieldsSeq(names) {
		if strings.EqualFold(listed, name) {
			return true
		}
	}
	return false
}

func (h *host) carryEnvironment() {
	h.goEnv = readGoEnv()
	for _, entry := range slices.Concat(h.goEnv, os.Environ()) {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case value == "":
		case isListed(settingNames, name), isListed(pathNames, name) && strings.Contains(value, "://"):
			h.env = append(h.env, name+"="+h.carryValue(value))
		case isListed(pathNames, name):
			for _, path := range h.carryPaths(name, value) {
				h.allow(path)
			}
		}
	}
}

// carryPaths sets a variable to the usable paths of a list, and returns them.
func (h *host) carryPaths(name, list string) []string {
	paths := slices.DeleteFunc(filepath.SplitList(list), func(path string) bool { return !h.usable(path) })
	if len(paths) > 0 {
		h.env = append(h.env, name+"="+strings.Join(paths, string(filepath.ListSeparator)))
	}
	return paths
}

var (
	userInfo    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://)[^/\s]*@|(^|[\s"'])[^/\s:"']+:[^/\s]*@`) })
	localMirror = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`file://(/[^\s,|]+)`) })
)

// carryValue takes the credentials out of a setting's URLs, and makes its file:// mirrors readable.
func (h *host) carryValue(value string) string {
	if strings.Contains(value, "@") {
		value = userInfo().ReplaceAllString(value, "$1$2")
	}
	if strings.Contains(value, "file://") {
		for _, match := range localMirror().FindAllStringSubmatch(value, -1) {
			h.allow(match[1])
		}
	}
	return value
}

func readGoEnv() []string {
	file := os.Getenv("GOENV")
	if dir, err := os.UserConfigDir(); file == "" && err == nil {
		file = filepath.Join(dir, "go", "env")
	}
	data, _ := os.ReadFile(file) // most users have none
	return strings.Split(string(data), "\n")
}

// specEnvironment returns what the spec adds, which goes on top of all else.
func specEnvironment(c Config) ([]string, error) {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		env = append(env, name+"="+c.Env[name])
	}
	for _, name := range c.Secrets {
		if name == "KIMI_API_KEY" {
			return nil, record.Preflightf("secrets: %s never reaches a worker\n  fix: remove it from the list", name)
		}
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env, nil
}
