! PROCS: 1 5
! FLAGS: -Werror=replicated -O0
! DUMP comm: accumulates into total
! DUMP comm: stores into a
! DUMP comm: stores in order into c
! DUMP comm: updates pairs
! FLAGS: -fno-inspect -Wno-replicated -O0
program writes
  implicit none
  type pair
    integer(1) :: left, right
  end type
  integer, parameter :: n = 47, m = 9, many = 60000
  integer :: a(0:n), b(n), p(n), q(n), c(n), total(m), low(m), bits(m), table(n), weight(0:n)
  integer :: g(m,n), f(3,m), key(many), last(many), moved(many)
  logical :: seen(m)
  complex(8) :: z(m)
  real :: high(m)
  type(pair) :: pairs(n)
!HPF$ DISTRIBUTE (BLOCK) :: a, b, p, q, total, seen, z, high, pairs, key, last, moved
!HPF$ DISTRIBUTE (CYCLIC) :: c, low, bits
!HPF$ DISTRIBUTE g(BLOCK,BLOCK)
!HPF$ DISTRIBUTE f(*,BLOCK)
  integer :: i, j, k, step

  forall (i = 0:n) weight(i) = mod(i*i, 13) + 1
  do i = 1, n
    b(i) = 3*i - 20
    p(i) = mod(5*i, n) + 1
    q(i) = mod(i*i, m) + 1
    table(i) = mod(i*i*i, n) + 1
  end do

  total = 5
  low = 7
  bits = -1
  seen = .false.
  z = (1, 1)
  high = -30
  f = 1
  do step = 1, 4
    do i = 1, n
      k = q(i)
      total(k) = total(k) + b(i)
      total(m + 1 - k) = total(m + 1 - k) - step
      low(k) = min(low(k), b(i))
      bits(k) = iand(bits(k), not(ishft(1, mod(i, 30))))
      seen(k) = seen(k) .neqv. b(i) > 0
      if (b(i) > 100) z(k) = z(k)*(0, 2)
      high(k) = max(high(k), -0.5*i)
      f(:,k) = f(:,k) + (/ 1, i, step /)
    end do
    if (step > 1) q = mod(q*b*b, m) + 1
  end do
  print *, total, low, bits, seen, z, high, f

  a = -1
!HPF$ INDEPENDENT
  do i = 1, n
    if (mod(i, 4) > 0) a(p(i) - 1) = b(i)
  end do
  print *, sum(a*weight)
  a(p) = b + 1
  print *, sum(a*weight)

  ! Without a directive the last store wins.
  c = 0
  do i = n, 1, -2
    c(q(i)) = i
    c(table(i)) = -i
  end do
  print *, c
  forall (i = 1:m, j = 1:n) g(i,j) = mod(i*j, n) + 1
  do j = 1, n
    do i = 1, m
      a(g(i,j)) = 100*i + j
    end do
  end do
  print *, a
  do i = 1, n
    g(mod(i, m) + 1, table(i)) = i
  end do
  print *, sum(g*spread(b, 1, m))

  ! Two ranks may change different parts of one element.
  pairs = pair(0, 0)
!HPF$ INDEPENDENT
  do i = 1, n
    pairs(p(i))%left = int(i, 1)
    pairs(n + 1 - p(i))%right = int(q(i), 1)
    c(p(i)) = 2*c(p(i)) - i
  end do
  print *, pairs, c

  ! The subscript is a result of the same iteration.
  do i = 1, n
    q(i) = mod(q(i) + i, m) + 1
    total(q(i)) = total(q(i)) + 1
  end do
  print *, total

  ! Enough stores for many batches, and a pattern that changes every time.
  forall (i = 1:many) key(i) = mod(7919*i, many) + 1
  last = 0
  do step = 1, 4
    moved(key) = key/7 + step
    do i = 1, many
      last(key(i)/3 + 1) = i
      total(mod(moved(i), m) + 1) = total(mod(moved(i), m) + 1) + 1
    end do
    print *, sum(mod(moved*key, 11)), sum(mod(last + key, 101)), total
  end do
end program
