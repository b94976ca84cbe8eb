! Arrays that exist from the start of the run, with directives that name variables.
! FLAGS: -O1
module maps
  integer :: owners(12) = [1, 2, 3, 1, 2, 3, 3, 3, 2, 2, 1, 1]
  integer :: a(12)
!HPF$ DISTRIBUTE a(INDIRECT(owners))
end module

subroutine work(m)
  use maps
  integer :: b(12), c(10), i
  common /shared/ b
  save c
  type holder
    integer, allocatable :: d(:)
!HPF$ DISTRIBUTE d(INDIRECT(owners(1:8)))
  end type
  type(holder) :: s
! WARNING: 'b' is replicated, because it outlives its procedure
!HPF$ DISTRIBUTE b(CYCLIC(m))
! WARNING: 'c' is replicated, because it outlives its procedure
!HPF$ DISTRIBUTE c(INDIRECT(owners(1:10)))
  allocate (s%d(8))
  forall (i = 1:12) a(i) = i * m
  b = cshift(a, 1)
  c = b(2:11)
  s%d = c(1:8) + a(3:10)
  print *, sum(b), sum(c), s%d
end subroutine

program static_maps
  call work(2)
end program
