package main

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"
)

const publicURL = "https://mcp.example/mcp"

// startIssuer serves an OAuth issuer's metadata and RSA key on loopback, and returns its URL and a token.
func startIssuer(scope string) (url, token string) {
	key, _ := rsa.GenerateKey(rand.Reader, 2048) // the size is valid
	encode := base64.RawURLEncoding.EncodeToString
	url = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"issuer":"http://%s","jwks_uri":"http://%[1]s/keys","keys":[{"kty":"RSA","e":"AQAB","n":%q}]}`, r.Host, encode(key.N.Bytes()))
	})).URL
	claims := fmt.Appendf(nil, `{"iss":%q,"aud":%q,"sub":"peers","scope":%q,"exp":%d}`, url, publicURL, scope, time.Now().Add(24*time.Hour).Unix())
	signed := encode([]byte(`{"alg":"RS256"}`)) + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	signature, _ := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:]) // so is the digest
	return url, signed + "." + encode(signature)
}
