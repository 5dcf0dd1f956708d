package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// S3 is a store under a prefix of a bucket.
type S3 struct {
	S3Address
	client *minio.Client
	signer *signer
}

const (
	// connectTimeout bounds the first call, so that a dead endpoint shows within seconds.
	connectTimeout = 5 * time.Second
	// callTimeout bounds the others, against a server that stops in the middle of an answer.
	callTimeout = 5 * time.Minute
)

// OpenS3 connects to a location of the form s3://BUCKET/PREFIX. Credentials, region
// and an endpoint that is not given come from wherever the AWS SDK finds them. The last resort is Amazon's.
func OpenS3(ctx context.Context, location, endpoint string) (*S3, error) {
	if endpoint == "" {
		var err error
		if endpoint, err = configuredEndpoint(ctx); err != nil {
			return nil, err
		}
	}
	address, err := ParseS3(location, endpoint)
	if err != nil {
		return nil, err
	}
	s := &S3{S3Address: address, signer: newSigner(endpoint == "")}
	settings, err := s.signer.config(ctx)
	if err == nil {
		_, err = s.signer.keys(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("found no credentials for %s: %w", s, err)
	}
	err = s.connect(ctx, settings.Region)
	// A refusal names the bucket's region, which need not be the user's usual one.
	if region := responseOf(err).Region; region != "" && region != settings.Region {
		err = s.connect(ctx, region)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s at %s%s: %w", s, s.host, adviceOn(err), err)
	}
	return s, nil
}

func (s *S3) connect(ctx context.Context, region string) error {
	transport, err := minio.DefaultTransport(s.secure)
	if err != nil {
		return err
	}
	// With the default of 16, a worker with many cores would keep opening connections.
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	s.client, err = minio.New(s.host, &minio.Options{
		Creds: credentials.New(s.signer), Secure: s.secure, Region: region, MaxRetries: 3, Transport: transport,
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	// A listing, unlike a HEAD request, says why it was refused.
	_, err = s.List(ctx, "queues/")
	return err
}

// S3Address is a checked location and endpoint.
type S3Address struct {
	host, bucket, prefix string
	secure               bool
}

// ParseS3 checks the arguments of [OpenS3] without connecting.
func ParseS3(location, endpoint string) (S3Address, error) {
	if strings.Contains(endpoint, "@") || strings.Contains(location, "@") {
		// The text is not quoted, as it may hold a secret.
		return S3Address{}, errors.New("an S3 address must not hold credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	rest, ok := strings.CutPrefix(location, "s3://")
	bucket, prefix, _ := strings.Cut(rest, "/")
	if !ok || bucket == "" {
		return S3Address{}, fmt.Errorf("store %q is not of the form s3://BUCKET/PREFIX", location)
	}
	address := S3Address{host: "s3.amazonaws.com", secure: true, bucket: bucket}
	if prefix = strings.Trim(prefix, "/"); prefix != "" {
		address.prefix = prefix + "/"
	}
	if endpoint == "" {
		return address, nil
	}
	u, err := url.Parse(endpoint)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") || strings.Trim(u.Path, "/") != "" {
		return S3Address{}, fmt.Errorf("S3 endpoint %q is not of the form https://HOST:PORT or http://HOST:PORT", endpoint)
	}
	address.host, address.secure = u.Host, u.Scheme == "https"
	return address, nil
}

func responseOf(err error) minio.ErrorResponse {
	response, _ := errors.AsType[minio.ErrorResponse](err)
	return response
}

func adviceOn(err error) string {
	switch {
	case responseOf(err).Code == minio.NoSuchBucket:
		return " (create the bucket first)"
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf(" (no answer in %v)", connectTimeout)
	}
	return ""
}

// Create is a single PUT with If-None-Match.
func (s *S3) Create(ctx context.Context, key string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	options := minio.PutObjectOptions{DisableMultipart: true, SendContentMd5: true, DisableContentSha256: true}
	options.SetMatchETagExcept("*")
	_, err := s.client.PutObject(ctx, s.bucket, s.prefix+key, bytes.NewReader(data), int64(len(data)), options)
	return s.translate(key, err)
}

// Get implements [Store].
func (s *S3) Get(ctx context.Context, key string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	data, err := s.get(ctx, key)
	if responseOf(err).Code != minio.AccessDenied {
		return data, s.translate(key, err)
	}
	// Under a policy that limits listing to a prefix, Ceph denies a key that does not exist.
	for first := range s.client.ListObjectsIter(ctx, s.bucket, minio.ListObjectsOptions{Prefix: s.prefix + key, MaxKeys: 1}) {
		if first.Err != nil {
			return nil, s.translate(key, first.Err)
		} else if first.Key != s.prefix+key {
			break
		}
		data, err = s.get(ctx, key) // It may have been written since.
		return data, s.translate(key, err)
	}
	return nil, s.translate(key, cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", key, ErrNotFound)))
}

func (s *S3) get(ctx context.Context, key string) ([]byte, error) {
	body, _, _, err := minio.Core{Client: s.client}.GetObject(ctx, s.bucket, s.prefix+key, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(body)
	return data, errors.Join(err, body.Close())
}

// List implements [Store].
func (s *S3) List(ctx context.Context, folder string) ([]string, error) {
	names, err := s.list(ctx, minio.ListObjectsOptions{Prefix: s.prefix + folder})
	slices.Sort(names)
	return names, s.translate(folder, err)
}

func (s *S3) list(ctx context.Context, options minio.ListObjectsOptions) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var names []string
	for object := range s.client.ListObjectsIter(ctx, s.bucket, options) {
		if object.Err != nil {
			return nil, object.Err
		}
		if name := strings.TrimPrefix(object.Key, options.Prefix); name != "" {
			names = append(names, name)
		}
	}
	// A listing that is cut short ends without an error of its own.
	return names, ctx.Err()
}

// Delete implements [Store].
func (s *S3) Delete(ctx context.Context, key string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if !strings.HasSuffix(key, "/") {
		return s.translate(key, s.client.RemoveObject(ctx, s.bucket, s.prefix+key, minio.RemoveObjectOptions{}))
	}
	names, err := s.list(ctx, minio.ListObjectsOptions{Prefix: s.prefix + key, Recursive: true})
	if err != nil {
		return s.translate(key, err)
	}
	objects := make(chan minio.ObjectInfo, len(names))
	for _, name := range names {
		objects <- minio.ObjectInfo{Key: s.prefix + key + name}
	}
	close(objects)
	for failure := range s.client.RemoveObjects(ctx, s.bucket, objects, minio.RemoveObjectsOptions{}) {
		err = failure.Err
	}
	return s.translate(key, err)
}

func (s *S3) String() string { return "s3://" + s.bucket + "/" + strings.TrimSuffix(s.prefix, "/") }

// translate turns the client's errors into those of [Store].
func (s *S3) translate(key string, err error) error {
	var network net.Error
	switch response := responseOf(err); {
	case err == nil, errors.Is(err, ErrUnavailable):
		return err
	case response.Code == "ExpiredToken":
		s.signer.forget()
		return fmt.Errorf("%w: %w: %w", ErrUnavailable, ErrCredentials, err)
	case response.StatusCode == http.StatusForbidden, response.StatusCode == http.StatusUnauthorized, response.Code == "InvalidToken":
		s.signer.forget()
		return fmt.Errorf("%w: %w", ErrCredentials, err)
	case response.Code == minio.NoSuchKey:
		return fmt.Errorf("%s: %w", key, ErrNotFound)
	case response.StatusCode == http.StatusPreconditionFailed:
		return fmt.Errorf("%s: %w", key, ErrExists)
	case errors.As(err, &network), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF),
		response.Code == "RequestTimeout", response.StatusCode == http.StatusRequestTimeout,
		response.StatusCode == http.StatusConflict, response.StatusCode == http.StatusTooManyRequests,
		response.StatusCode >= 500 && response.StatusCode != http.StatusInsufficientStorage:
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}
