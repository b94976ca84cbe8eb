! PROCS: 1 5
! FLAGS: -Werror=replicated -O0
! DUMP comm: serial loop at line 22
! DUMP comm: serial loop at line 50
! DUMP comm: irregular loop at line 63
! Serial loops whose ranks take turns.
program turns
  implicit none
  integer, parameter :: n = 37, m = 4
  integer :: a(n), c(-2:n), kept(n), tally(m,n), pairs(2,3*n), start(m)
  real :: r(n)
!HPF$ DISTRIBUTE (BLOCK) :: a, kept, r
!HPF$ DISTRIBUTE c(CYCLIC(3))
!HPF$ DISTRIBUTE (*,BLOCK) :: tally, pairs
  integer :: i, j, k, seed, t, last
  real :: mean

  seed = 1
  c = 0
  kept = 0
  do last = n, 0, -n
    do i = 1, last
      seed = mod(75*seed + 74, 65537)
      a(i) = mod(seed, 100)
    end do
    print *, a, seed
  end do

  mean = 0
  k = 0
  do i = n, 2, -2
    mean = mean/2 + a(i)
    r(i) = mean
    c(i-3) = k
    if (a(i) < 40) cycle
    k = k + 1
    kept(mod(k, 7) + 1) = a(i) - a(i-1)
  end do
  print *, r(n:2:-2), c, kept, k, mean, i

  forall (i = 1:m, j = 1:n) tally(i,j) = mod(i*j, 5)
  start = (/ 0, 100, 200, 300 /)
  do j = 1, n
    do i = 1, m
      t = tally(i,j); tally(i,j) = start(i); start(i) = start(i) + t
    end do
  end do
  print *, tally, start
  pairs = 0; k = 0
  do j = 1, n
    do i = 1, mod(j, 4)
      k = k + 1
      pairs(1,k) = i
      pairs(2,k) = j
      c(mod(k, n)) = k
    end do
  end do
  print *, pairs, c, k

  ! Only the runs are independent.
!HPF$ INDEPENDENT, &
!HPF$ NEW(seed, i)
  do j = 1, n - 5, 6
    seed = j
    do i = j, j + 5
      seed = mod(5*seed, 101)
      a(i) = seed
    end do
  end do
  print *, a

  ! Short loops that never repeat a pattern are bypassed after a while.
  do j = 1, 300
    t = 0
    do i = 1, mod(j, 11)
      t = t + a(modulo(c(i), n) + 1)
    end do
    c(mod(j, 11)) = mod(t, 1000)
  end do
  print *, c
end program
