! After a REDISTRIBUTE, loops over whole lines run where those lie: only the remappings send.
! PROCS: 1 2 3
! FLAGS: -O1 -Werror=replicated
! ENV: HPF_STATS=1
! STDERR 2: messages=8 bytes=8192
module lines
contains
  pure recursive subroutine line(x)
    integer, intent(inout) :: x(:)
    integer :: i, s
    s = 1
    do while (s < size(x))
      do i = 1, size(x) - s, 2*s
        x(i) = mod(x(i) + x(i+s), 11); x(i+s) = x(i) - x(i+s)
      end do
      s = 2*s
    end do
  end subroutine
  pure subroutine line2(x, n)
    integer, intent(in) :: n
    integer, intent(inout) :: x(n)
    integer :: i, s
    s = 1
    do while (s < n)
      do i = 1, n - s, 2*s
        x(i) = mod(x(i) + x(i+s), 11); x(i+s) = x(i) - x(i+s)
      end do
      s = 2*s
    end do
  end subroutine
end module
program dynamic_lines
  use lines
  integer, parameter :: n = 32
  integer :: a(n,n)
!HPF$ DYNAMIC, DISTRIBUTE (*,BLOCK) :: A
  forall (i=1:n,j=1:n) a(i,j) = mod(i*j,17)
  do it = 1, 2
!HPF$ INDEPENDENT
  do j = 1, n
    call line(a(:,j))
  end do
!HPF$ INDEPENDENT
  do j = 1, n
    call line2(a(:,j), n)
  end do
!HPF$ REDISTRIBUTE A(BLOCK,*)
!HPF$ INDEPENDENT
  do j = 1, n
    call line(a(j,:))
  end do
!HPF$ INDEPENDENT
  do j = 1, n
    call line2(a(j,:), n)
  end do
!HPF$ REDISTRIBUTE A(*,BLOCK)
  end do
  print *, sum(a)
end
