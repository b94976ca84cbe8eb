! PROCS: 2
! FLAGS: -O0 --reproducible -Werror=replicated
! TOLERANCE: 1e-11
! Here the values must be right. same_bits.sh gives an argument, which adds a hash of each array.
program arithmetic
  implicit none
  integer, parameter :: n = 61, m = 43, k = 700
  real(8) :: a(n, m), b(n, m), square(n, n), other(n, n), x(k), y(k)
  real(8) :: rows(n), columns(m), buckets(0:4), s, p
  complex(8) :: c(n, m), w(k), cs
  real(4) :: single(n, m)
  real(10) :: long
  integer :: link(k), i, j, l, step
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: a, b, c, single
!HPF$ DISTRIBUTE (*, BLOCK) :: square, other
!HPF$ DISTRIBUTE (BLOCK) :: x, y, w, link

  forall (i = 1:n, j = 1:m) a(i, j) = exp(9 * sin(i * 1.7d0 + j)) / (i + log(j + 0.5d0))**1.3d0
  b = 0
  do step = 1, 5
    s = 0.1d0
    do j = 2, m - 1
      do i = 2, n - 1
        b(i, j) = 0.3d0 * a(i-1, j) + 0.2d0 * a(i+1, j) + 0.1d0 * a(i, j-1) + 0.4d0 * a(i, j+1)
        s = s + b(i, j)**2 - a(i, j)
      end do
    end do
    a(2:n-1, 2:m-1) = b(2:n-1, 2:m-1)
    print *, 'step', s
  end do
  call show('stencil', reshape(a, [n * m]))

  c = cmplx(1 + a / 1d5, b / 1d5, 8)
  c = c * c / (c + 1d-3)
  single = real(mod(int(a), 64)) / 8
  long = 1
  buckets = 0.7d0
  cs = (1, 2)
  do j = 1, m
    do i = 1, n
      long = long + a(i, j) / 3.0_10
      buckets(mod(i * j, 5)) = buckets(mod(i * j, 5)) + a(i, j)
      if (a(i, j) > 1) cs = cs + c(i, j) * a(i, j)
    end do
  end do
  print *, 'sums', sum(a), sum(a, a < 3), norm2(a), sum(single), long, cs, buckets
  print *, 'products', product(1 + a / 1d4), product(c), product(-1 - b(:, 5) / 99)
  rows = sum(a, 2)
  columns = sum(a, 1) + product(1 + a / 1d4, 1) + real(sum(c, 1))
  call show('along', [rows, columns, matmul(a, columns), matmul(rows, a), norm2(a, 2)])
  call show('complex', reshape(abs(c), [n * m]))

  forall (i = 1:n, j = 1:n) square(i, j) = 1 / (i + 2.1d0 * j) + merge(9, 0, i == j)
  other = matmul(square, square)
  do j = 1, n
    do l = 1, n
      do i = 1, n
        other(i, j) = other(i, j) + square(i, l) * square(l, j)
      end do
    end do
  end do
  do l = 1, n - 1
    other(l+1:, l) = other(l+1:, l) / other(l, l)
    forall (i = l+1:n, j = l+1:n) other(i, j) = other(i, j) - other(i, l) * other(l, j)
  end do
  call show('matrices', reshape(other, [n * n]))

  forall (i = 1:k) link(i) = mod(i * i, 97) * 7 + 1
  forall (i = 1:k) x(i) = 1.9d0**mod(i, 41) / i
  y = 0.3d0
  w = 1
  s = 0
  do i = 1, k
    y(link(i)) = y(link(i)) + x(i) + 0.1d0
    y(k + 1 - link(i)) = y(k + 1 - link(i)) + x(link(i))
    w(link(i)) = w(link(i)) * cmplx(1 + 1d0 / i, 0.01d0, 8)
    s = s + x(link(i)) * i
  end do
  print *, 'irregular', s, dot_product(x, y), dot_product(w, w * x + (0, 1))
  do i = 1, k
    y(link(i)) = y(link(i)) + sqrt(x(i)) / (1 + x(i)**5) + abs(exp(w(i) / (x(i) + w(i))))
    s = s + cos(x(i)) / x(link(i))
  end do
  do i = 1, k
    p = exp(-x(i) / 1d6) * log(x(i) + 2)**3 / (1 + sin(x(i))**2)
    y(link(i)) = y(link(i)) + p / 3
    s = s + p / x(link(i))
  end do
  print *, 'vectors', s
  call show('updates', [y, aimag(w)])

  ! The ends of the range, and results that must be exact.
  print *, 'extremes', sum(x * 1d295), sum(x * 1d-320), sum(x * 1d-300), sum(0 * x)
  forall (i = 1:k) y(i) = merge(i, 1, i <= 18)
  print '(2(1x, i0))', int(product(y), 8), int(sum(y * 2d0**40 + 1), 8)
  y(9) = 0
  p = product(y)
  y(600) = huge(s)
  y(601) = 2 * y(600)
  s = sum(y)
  y(3) = -y(601)
  print *, p, s, sum(y)
  if (command_argument_count() > 0) then
    y = sign(0d0, 350d0 - link)
    print *, maxval(y), minval(y), maxval(-y), minval(-y)
    single = sign(0.0, real(a) - 2)
    single = max(single, 0 * real(mod(int(b), 2) - 1, 4))
    print *, maxval(single), minval(single), count(sign(1.0, single) > 0)
  end if
contains
  subroutine show(name, values)
    character(*), intent(in) :: name
    real(8), intent(in) :: values(:)
    integer(8) :: hash
    integer :: v
    print *, name, values(1), values(size(values) / 2), values(size(values)), sum(values)
    hash = 0
    do v = 1, size(values) * command_argument_count()
      hash = ieor(hash, ishftc(transfer(values(v), hash), mod(v, 64)))
    end do
    print *, hash
  end subroutine
end program
