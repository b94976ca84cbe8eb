! Mapped arrays of every type and lifetime, used element by element on all ranks.
! FLAGS: -fno-partition -w
! PROCS: 1 2 5
module data
  implicit none
  type cell
     integer :: id = 7
     real :: mass(2) = 0.5
  end type
  integer :: primes(6) = [2, 3, 5, 7, 11, 13], ones(0:3, 2) = 1
!HPF$ DISTRIBUTE primes(BLOCK)
!HPF$ DISTRIBUTE ones(BLOCK, *)
contains
  recursive subroutine bump(v, low, times)
    integer, intent(in) :: low, times
    integer :: v(low:)
!HPF$ DISTRIBUTE v(BLOCK)
    integer :: own(size(v))
!HPF$ DISTRIBUTE own(BLOCK)
    own = v
    v(low) = v(low) + ubound(v, 1)
    if (times > 1) call bump(v, low - 3, times - 1)
    v(low + 1) = v(low + 1) + own(1)
  end subroutine

  subroutine swap(x, y)
    integer :: x, y, t
    t = x; x = y; y = t
  end subroutine
end module

program replicated_access
  use data
  implicit none
  type(cell) :: cells(4)
  character(4) :: words(3)
  complex(8), allocatable :: z(:), w(:)
!HPF$ DISTRIBUTE (BLOCK) :: cells, words, z, w
  integer :: i

  call bump(primes, -2, 3)
  call swap(primes(1), primes(6))
  ones(primes(3) - 3, 2) = primes(4)
  print *, primes, ones
  cells(2)%mass(2) = 4
  cells(3) = cell(1, [2.0, 3.0])
  cells(4) = cells(3)
  print '(4(i3,2f5.1))', cells
  words = 'abcd'
  words(2)(2:3) = words(1)(4:)
  words(3) = trim(words(2)(:3))//'!'
  print *, words, words(3) > words(1)
  allocate (z(-1:4))
  do i = -1, 4
     z(i) = cmplx(i, 1, 8)**2
  end do
  i = 9
  if (i <= 4 .and. abs(z(min(i, 4))) > 0) print *, 'wrong'
  call move_alloc(z, w)
  print '(12f6.1,2i3,2l2)', w, lbound(w), size(w), allocated(z), allocated(w)
  deallocate (w)
end program
