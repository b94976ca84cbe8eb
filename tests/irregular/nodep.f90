! NODEP partitions a loop that reads and stores through an index, and keeps the dependences that
! vector execution keeps.
! PROCS: 1 3
! FLAGS: -O1
! DUMP front: cached
! FLAGS: -O0 --check
program nodep
  implicit none
  integer, parameter :: n = 30
  integer :: a(n), b(n), order(n), ahead(n), few(n), i, k, total
!CDIR ON_ADB(a)
!HPF$ DISTRIBUTE (BLOCK) :: a, b, order, ahead, few
  forall (i = 1:n)
    a(i) = i
    order(i) = mod(7*i, n) + 1
    ahead(i) = min(n, i + mod(i, 13))
    few(i) = mod(i, 4) + 1
  end forall
  total = 0
!cdir unroll=4, nodep(a), on_adb(a, b) ! a remark
  do 10 i = 1, n
    k = order(i)
    if (k > 2) a(k) = mod(3*a(k), 17) + i
    b(i) = k
    total = total + k
10 continue
  print *, a, b, total

! The last store wins.
!CDIR NODEP
  do i = 1, n
    a(few(i)) = i
  end do
  print *, a

! A later statement reads what an earlier iteration stored.
!CDIR NODEP
! WARNING: every rank
  do i = 1, n
    a(ahead(i)) = 5*i
    b(i) = a(i)
  end do
  print *, a, b

! WARNING: 'total' is not an array
!CDIR ON_ADB(total)
! WARNING: expected the names of arrays
!CDIR NODEP(a
!CDIR LOOPCNT=30, SHORTLOOP
  b = a &
!CDIR NOVECTOR
      + 1
  print *, b
end program
