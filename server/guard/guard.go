// Package guard keeps an HTTP server closed by default: loopback, the Host and
// Origin checks, a bearer token and a limit on the body.
package guard

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// Options are the owner's choices.
type Options struct {
	// Address is HOST:PORT. With no host, or as a bare port, it means 127.0.0.1.
	Address string
	// Hosts are further names under which clients may reach the server.
	Hosts  []string
	NoAuth bool
	// Token, if it has a Secret, is used in place of LoadToken's.
	Token Token
}

// Guard is a listening socket with the checks that its requests must pass.
type Guard struct {
	net.Listener
	// Token is empty with NoAuth.
	Token Token

	hosts    []string
	loopback bool
}

// Listen opens the socket, unless the options would leave it open to others.
func Listen(options Options) (*Guard, error) {
	address, err := resolve(options.Address)
	if err != nil {
		return nil, err
	}
	g := &Guard{loopback: address.IP.IsLoopback()}
	for _, host := range options.Hosts {
		g.hosts = append(g.hosts, authority(host).Hostname())
	}
	switch {
	case options.Token.Secret != "":
		g.Token = options.Token
	case !options.NoAuth:
		g.Token, err = LoadToken()
	case !g.loopback || len(g.hosts) > 0:
		err = schemas.BadInput("--no-auth", "it is accepted on loopback alone, with no --allow-host", "listen on 127.0.0.1, or use the token")
	}
	if err != nil {
		return nil, err
	}
	if g.Listener, err = net.ListenTCP("tcp", address); err != nil {
		return nil, fmt.Errorf("%w. Fix: choose another address; port 0 takes a free one", err)
	}
	return g, nil
}

func resolve(given string) (*net.TCPAddr, error) {
	address := given
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, schemas.BadInput("address", fmt.Sprintf("cannot listen on %q: %v", given, err), "give PORT or HOST:PORT, such as 7420")
	}
	return resolved, nil
}

// Loopback reports whether only this machine can reach the socket.
func (g *Guard) Loopback() bool { return g.loopback }

// URL is where the server can be reached, with no path. A browser refuses 0.0.0.0, so loopback stands for every interface.
func (g *Guard) URL() string {
	address := *g.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}

// Closed refuses what a web page elsewhere could make a browser send, and bounds the body.
func (g *Guard) Closed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := authority(r.Host)
		switch {
		case !g.knownHost(host.Hostname()):
			http.Error(w, "Forbidden: the Host header does not name this server. Fix: use 127.0.0.1, or start it with --allow-host NAME", http.StatusForbidden)
		case slices.ContainsFunc(r.Header.Values("Origin"), func(origin string) bool { return !sameOrigin(origin, host) }):
			http.Error(w, "Forbidden: the Origin header names another site", http.StatusForbidden)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, schemas.MaxRequestBytes)
			next.ServeHTTP(w, r)
		}
	})
}

// Bearer asks each request for the token in its Authorization header.
func (g *Guard) Bearer(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			token = ""
		}
		if !g.Accepts(strings.TrimSpace(token)) {
			w.Header().Set("WWW-Authenticate", `Bearer realm="cairn"`)
			http.Error(w, "Unauthorized. Fix: send `Authorization: Bearer TOKEN`, with the token that the server named when it started", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Accepts reports, in constant time, whether this token opens the server.
func (g *Guard) Accepts(token string) bool {
	given := sha256.Sum256([]byte(token))
	wanted := sha256.Sum256([]byte(g.Token.Secret))
	return g.Token.Secret == "" || subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// knownHost lets any IP address name a server that listens beyond loopback: DNS rebinding needs a name.
func (g *Guard) knownHost(name string) bool {
	_, err := netip.ParseAddr(name)
	return isLoopback(name) || slices.Contains(g.hosts, name) || !g.loopback && err == nil
}

func sameOrigin(header string, host *url.URL) bool {
	origin, err := url.Parse(strings.ToLower(header))
	if err != nil || origin.Scheme != "http" && origin.Scheme != "https" {
		return false
	}
	return origin.Host == host.Host || origin.Port() == host.Port() && isLoopback(origin.Hostname()) && isLoopback(host.Hostname())
}

func authority(host string) *url.URL { return &url.URL{Host: strings.ToLower(host)} }

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}
