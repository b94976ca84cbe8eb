! Bounds that every allocation shares are constants, and needless reallocation tests go.
! DUMP shapes: a(0:, 1:3)
! DUMP shapes: copy(0:, 1:3)
! DUMP shapes: moving(:)
! DUMP-NOT webs: allocated(b)
! DUMP-NOT webs: ubound(a
module data
  implicit none
  integer :: n
  integer, allocatable :: a(:,:), b(:,:), copy(:,:), moving(:), follower(:)
!HPF$ DISTRIBUTE (BLOCK,*) :: a, b, copy
!HPF$ DISTRIBUTE (BLOCK) :: moving, follower
contains
  subroutine step
    b = 2*a + 1
    a = mod(b + a, 101)
  end subroutine
end module

program shapes
  use data
  implicit none
  integer :: i, size_text
  character(4) :: text = '9'
  read (text, *) n
  allocate (a(0:n,3), b(0:n,3), moving(2:n), follower(n-1))
  forall (i = 0:n) a(i,:) = i
  copy = a
  call step
  do i = 1, 3
    call step
    moving = i
    follower = moving
    deallocate (moving)
    allocate (moving(i:n+2*i))
  end do
  size_text = size(follower)
  print '(10i5)', a, b, lbound(copy), ubound(copy), follower, lbound(follower), size_text
  deallocate (follower)
  allocate (follower(3:-4))
  print *, lbound(follower), ubound(follower), size(follower)
end program
