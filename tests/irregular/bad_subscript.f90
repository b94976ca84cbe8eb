! A bad subscript is caught before an inspector follows it.
! PROCS: 2
! FLAGS: --check -O0
! OUTPUT: start
! EXIT: 2
! STDERR: 2000000000
program bad_subscript
  integer :: a(10), p(10), q(10), i
!HPF$ DISTRIBUTE (BLOCK) :: a, p, q
  p = 1
  q = 2
  p(8) = 2000000000
  print '(a)', 'start'
  do i = 1, 10
    a(i) = p(q(p(i)))
  end do
  print *, a
end program
