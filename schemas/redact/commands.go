package redact

import (
	"slices"
	"strings"
)

// commandSecrets reads the rest of the line after a word that names a program, or a header, that takes a secret.
func commandSecrets(text string, program span) []span {
	name := text[program.start:program.end]
	args := func() []span { return arguments(text, program.end) }
	switch name {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump", "7z", "7za", "unrar":
		return attached(text, args(), "-p")
	case "login", "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell":
		return afterFlag(text, args(), "-p", name == "sshpass")
	case "sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool": //nolint:misspell // The name of a program.
		return afterFlag(text, args(), "-P", false)
	case "redis-cli", "valkey-cli":
		return afterFlag(text, args(), "-a", false)
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami":
		return afterFlag(text, args(), "-w", false)
	case "ssh-keygen":
		return afterFlag(text, args(), "-N", false)
	case "openssl":
		return afterFlag(text, args(), "-k", false)
	case "curl":
		return slices.Concat(afterUser(text, args(), ":", "-u", "--user", "-U", "--proxy-user"), cookieFlag(text, args()))
	case "http", "https", "xh":
		return afterUser(text, args(), ":", "-a", "--auth")
	case "smbclient", "rpcclient":
		return afterUser(text, args(), "%", "-U")
	case "htpasswd", "add_user", "change_password":
		return lastArgument(text, args())
	case "net":
		if strings.HasPrefix(text[program.end:], " use") {
			return lastArgument(text, args())
		}
	case "ConvertTo-SecureString":
		return slices.DeleteFunc(args(), func(arg span) bool { return !isLiteral(text, arg) || !isQuote(text[arg.start-1]) })
	case "echo", "printf":
		return piped(text, args())
	case "Cookie", "cookie", "Set-Cookie", "set-cookie":
		return cookies(text, program.end)
	}
	return nil
}

// arguments splits a command line as a shell would, up to the end of the command. The spans leave out the quotes.
func arguments(text string, at int) (args []span) {
	text = text[:min(at+maxValue, len(text))]
	for at < len(text) && isBlank(text[at]) {
		at = forward(text, at, isBlank)
		if strings.HasPrefix(text[at:], "\\\n") {
			at += len("\\\n")
			continue
		}
		if at < len(text) && (text[at] == '"' || text[at] == '\'') {
			quote := text[at]
			end := forward(text, at+1, func(c byte) bool { return c != quote && c != '\n' })
			args = append(args, span{at + 1, end})
			at = end + 1
			continue
		}
		end := forward(text, at, func(c byte) bool { return c > ' ' && strings.IndexByte("|;`", c) < 0 })
		if end == at || text[at:end] == "&&" {
			break
		}
		args = append(args, span{at, end})
		at = end
	}
	return args
}

// isLiteral reports whether an argument is a value, and neither a flag nor a stand-in.
func isLiteral(text string, arg span) bool {
	word := text[arg.start:arg.end]
	return len(word) >= 4 && word[0] != '-' && !isPlaceholder(word) && !isPlaceholder(strings.TrimRight(word, ".,)\"'")) &&
		!strings.HasPrefix(word, "$(") && !strings.HasPrefix(word, "${") && (has(word, isLower) || has(word, isDigit))
}

// afterFlag gives the value of a flag. With first, only the first argument can be that flag.
func afterFlag(text string, args []span, flag string, first bool) []span {
	for i := 0; i+1 < len(args) && (i == 0 || !first); i++ {
		if text[args[i].start:args[i].end] == flag && isLiteral(text, args[i+1]) {
			return args[i+1 : i+2]
		}
	}
	return nil
}

// attached gives the value that is written onto a flag, as in -pVALUE.
func attached(text string, args []span, flag string) []span {
	namesUser := slices.ContainsFunc(args, func(arg span) bool { return strings.HasPrefix(strings.TrimLeft(text[arg.start:arg.end], "-"), "u") })
	for _, arg := range args {
		rest, found := strings.CutPrefix(text[arg.start:arg.end], flag)
		word := strings.Trim(rest, `"'`)
		start := arg.end - len(rest) + strings.Index(rest, word)
		secret := span{start, start + len(word)}
		if found && isLiteral(text, secret) && (namesUser || !only(word, isLower)) {
			return []span{secret}
		}
	}
	return nil
}

// afterUser gives the password of a flag that takes a user's name, a separator and the password.
func afterUser(text string, args []span, separator string, flags ...string) []span {
	for i := 0; i+1 < len(args); i++ {
		value := args[i+1]
		user, secret, _ := strings.Cut(strings.TrimRight(text[value.start:value.end], `"'`), separator)
		switch {
		case !slices.Contains(flags, text[args[i].start:args[i].end]):
		case isGenerated(user) && secret == "":
			return []span{{value.start, value.start + len(user)}}
		case !isPlaceholder(secret):
			start := value.start + len(user) + len(separator)
			return []span{{start, start + len(secret)}}
		}
	}
	return nil
}

func lastArgument(text string, args []span) []span {
	for i, arg := range args {
		if i > 0 && i < 5 && isPasswordLike(text[arg.start:arg.end]) && (i+1 == len(args) || !isPasswordLike(text[args[i+1].start:args[i+1].end])) {
			return args[i : i+1]
		}
	}
	return nil
}

// piped gives what is echoed into a program that reads a secret from its input.
func piped(text string, args []span) []span {
	if len(args) == 0 {
		return nil
	}
	last := args[len(args)-1]
	rest, _, _ := strings.Cut(text[last.end:min(last.end+maxValue, len(text))], "\n")
	reader, isPipe := strings.CutPrefix(strings.TrimLeft(rest, `"' `), "|")
	readsSecret := func(sign string) bool { return strings.Contains(reader, sign) }
	if !isPipe || !slices.ContainsFunc([]string{"-stdin", "passwd", "sudo -S", "--with-token", "secret put", "secret set", "secret create", "kinit"}, readsSecret) {
		return nil
	}
	if readsSecret("chpasswd") {
		last.start += strings.IndexByte(text[last.start:last.end], ':') + 1
	}
	if !isLiteral(text, last) {
		return nil
	}
	return []span{last}
}

func cookieFlag(text string, args []span) []span {
	for i := 0; i+1 < len(args); i++ {
		if flag := text[args[i].start:args[i].end]; flag == "-b" || flag == "--cookie" {
			return cookies(text[:args[i+1].end], args[i+1].start)
		}
	}
	return nil
}

// cookies gives the generated values among the name=value pairs of a line.
func cookies(text string, at int) (found []span) {
	text = text[:min(at+8*maxValue, len(text))]
	for ; at < len(text) && text[at] != '\n'; at++ {
		if text[at] != '=' {
			continue
		}
		end := forward(text, at+1, inWord)
		if word := text[at+1 : min(end, at+1+maxValue)]; isGenerated(word) {
			found = append(found, span{at + 1, end})
		}
		at = max(at, end-1)
	}
	return found
}
